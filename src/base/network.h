#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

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
};

/// The only way out of the process.
using Network = std::function<Result<void>(const Download&, const Task&)>;

/// HTTP and HTTPS through libcurl. When `offline`, it connects to loopback only, redirects
/// included, and looks up no name.
[[nodiscard]] Network real_network(bool offline);

}  // namespace keepstone
