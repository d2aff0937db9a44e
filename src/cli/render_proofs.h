#pragma once

#include <string>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

[[nodiscard]] std::string render_verified(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_proof(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_anchor(const Json& reply, const Terminal& out);

}  // namespace keepstone
