#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/task.h"

namespace keepstone {

struct Download {
  std::string url;
  /// The first byte wanted. A server may ignore it and send the whole file.
  std::int64_t from = 0;
  /// Takes each piece in order, with its place in the file. An error stops the download.
  std::function<Result<void>(std::int64_t offset, std::string_view bytes)> receive;
  /// Told where the file came from after any redirects, and its Content-Type.
  std::function<void(const std::string& url, const std::string& media_type)> on_arrival;
  /// For each request. Zero is no limit.
  long most_seconds = 0;
  /// How long the server may send nothing.
  long most_idle_seconds = 120;
  /// Whole lines, such as "Accept: text/plain".
  std::vector<std::string> headers;
  /// Makes the request a POST.
  std::optional<std::string_view> body;
  /// Told the status and Content-Type before the first piece. With it, every status is an answer to
  /// `receive`, and no redirect is followed.
  std::function<void(int status, const std::string& media_type)> on_answer;
  /// Told, after the last piece, how long the server's Retry-After asks us to wait.
  std::function<void(std::int64_t seconds)> on_retry_after;
  /// The request proves the server and encrypts by itself, so no proxy is used and any certificate
  /// will do.
  bool is_to_a_device = false;
};

[[nodiscard]] bool is_web_address(std::string_view text);
/// In lower case if it is ASCII, with an IPv6 address in brackets. Empty if `url` is not one.
[[nodiscard]] std::string host_of(const std::string& url);
/// Empty unless `url` names one.
[[nodiscard]] std::string port_of(const std::string& url);
[[nodiscard]] bool is_loopback(const std::string& host);
[[nodiscard]] bool is_ip_address(const std::string& host);

/// The only way out of the process.
using Network = std::function<Result<void>(const Download&, const Task&)>;

/// HTTP and HTTPS through libcurl. When `offline`, it connects to loopback only, redirects
/// included, and looks up no name.
[[nodiscard]] Network real_network(bool offline);

}  // namespace keepstone
