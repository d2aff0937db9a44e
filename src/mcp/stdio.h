#pragma once

#include <atomic>
#include <string>

#include "api/home.h"

namespace keepstone {

/// Speaks MCP on standard input and output until the client goes. `agent` and `mind` may be empty.
[[nodiscard]] Result<void> serve_mcp_on_stdio(Home& home, const std::string& agent,
                                              const std::string& mind,
                                              const std::atomic<bool>& interrupted);

}  // namespace keepstone
