#pragma once

#include <string>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

[[nodiscard]] std::string render_identity(const Json& reply, const Terminal& out);

}  // namespace keepstone
