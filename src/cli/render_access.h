#pragma once

#include <string>

#include "base/json.h"
#include "cli/terminal.h"

// The replies that are about minds, agents and their rights.

namespace keepstone {

[[nodiscard]] std::string render_minds(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_connect(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_token(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_signin(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_consent(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_service(const Json& reply, const Terminal& out);

}  // namespace keepstone
