#pragma once

#include <string>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

[[nodiscard]] std::string render_chat(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_trace(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_plans(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_assistant(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_continuity(const Json& reply, const Terminal& out);

}  // namespace keepstone
