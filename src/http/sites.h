#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "http/message.h"
#include "http/server.h"

namespace keepstone {

/// The host of HOST or HOST:PORT, in lower case. Empty if it is neither.
[[nodiscard]] std::string host_in(std::string_view authority);

/// The names that the server answers to and the web pages that may call it. Checking both keeps out
/// a page that has pointed a name of its own at this machine.
class Sites {
 public:
  /// Fails with `usage` if an allowed host or origin is not one.
  [[nodiscard]] static Result<Sites> from(const ServerOptions& options);

  /// Fails with `forbidden`.
  [[nodiscard]] Result<void> check(const HttpRequest& request) const;

  /// Those that let an allowed origin's page read the reply. None for any other request.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> sharing_headers(
      const HttpRequest& request) const;

 private:
  std::vector<std::string> hosts_;
  std::vector<std::string> origins_;
  /// What a browser may have used to get here.
  std::vector<std::string> schemes_;
};

}  // namespace keepstone
