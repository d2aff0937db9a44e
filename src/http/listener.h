#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>

#include "http/message.h"

namespace keepstone {

inline constexpr std::size_t kMostBodyBytes = std::size_t{64} << 20;

/// What was decided from a request's headers.
struct Admission {
  /// Of the body of a POST. With zero, the body is not read.
  std::size_t most_bytes = 0;
  /// Called once, with the body or the reason that it could not be had.
  std::function<HttpReply(const Result<std::string>& body)> answer;
  /// If set, it gets the body piece by piece, and `answer` gets an empty one. False gives up.
  std::function<bool(std::string_view)> receive;
};

struct ListenAddress {
  /// With an IPv6 address in brackets.
  std::string host;
  int port = 0;
  /// PEM files. Empty for plain HTTP.
  std::string certificate;
  std::string key;
};

/// Speaks HTTP/1.1 on one port, with a thread for each connection.
class Listener {
 public:
  /// Called from any number of threads at once.
  using Admit = std::function<Admission(HttpRequest)>;

  /// Once this succeeds, requests are being answered.
  [[nodiscard]] static Result<std::unique_ptr<Listener>> start(const ListenAddress& endpoint,
                                                               Admit admit);

  /// Closes the port, and waits for the connections to end. A stream not yet begun is cut.
  virtual ~Listener() = default;

  [[nodiscard]] virtual int port() const = 0;
  /// False if the system has stopped giving it connections.
  [[nodiscard]] virtual bool is_accepting() const = 0;
  /// For the connections to come, of a listener that has TLS. `pem` has the key too.
  [[nodiscard]] virtual bool change_certificate(const std::string& pem) = 0;
};

}  // namespace keepstone
