#pragma once

#include <string>

#include "base/json.h"
#include "cli/terminal.h"

// The replies that are about facts, the graph and consolidation.

namespace keepstone {

[[nodiscard]] std::string render_remembered(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_fact(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_check(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_graph(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_entity(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_consolidated(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_review(const Json& reply, const Terminal& out);

}  // namespace keepstone
