#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "api/operation.h"

namespace keepstone {

struct McpHttpReply {
  int status = 200;
  /// JSON, or empty.
  std::string body;
};

/// A request's header, whatever its case, with any percent-encoding undone.
using HeaderLookup = std::function<std::optional<std::string>(std::string_view name)>;

/// Answers one POST to the MCP endpoint, from a caller who has been authenticated. It keeps no
/// state.
[[nodiscard]] McpHttpReply answer_mcp_post(Home& home, const Caller& caller, std::string_view body,
                                           const HeaderLookup& header,
                                           const std::atomic<bool>& stopping);

}  // namespace keepstone
