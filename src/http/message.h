#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"
#include "http/web_socket.h"

namespace keepstone {

/// What is known of a request before its body is read.
struct HttpRequest {
  std::string method;
  std::string path;
  /// The client's IP address.
  std::string peer;
  /// By name in lower case. The values of a repeated header are joined by commas, and the listener
  /// has undone any percent-encoding.
  std::map<std::string, std::string, std::less<>> headers;
  /// Only for the thread that got the request.
  std::function<bool()> client_is_gone;

  [[nodiscard]] std::optional<std::string> header(std::string_view name) const;
  /// The value in the subprotocol `KEY.VALUE`, of a request for a WebSocket.
  [[nodiscard]] std::optional<std::string> socket_option(std::string_view key) const;
  /// Empty if there is none.
  [[nodiscard]] std::string bearer_token() const;
};

/// Sends the next bytes of a body. False if the client has gone.
using SendBytes = std::function<bool(std::string_view)>;

struct HttpReply {
  int status = 200;
  std::string media_type = "application/json";
  std::string body;
  std::vector<std::pair<std::string, std::string>> headers;
  /// In place of `body`. False breaks the connection, so that the client knows the reply was cut.
  std::function<bool(const SendBytes&)> stream;
  /// In place of all else, if the request asks for a WebSocket. It closes when this returns.
  std::function<void(WebSocket&)> socket;
};

[[nodiscard]] int status_for(Errc code);

[[nodiscard]] HttpReply json_reply(const Json& body, int status = 200);

/// With the status and the headers that its code calls for.
[[nodiscard]] HttpReply error_reply(const Error& error,
                                    const std::vector<std::string>& notices = {});
[[nodiscard]] HttpReply error_reply(int status, const Error& error);

/// One line on standard error, for a fault that no reply can carry.
void log_fault(std::string_view message);

}  // namespace keepstone
