#pragma once

#include <string>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

[[nodiscard]] std::string render_device(const Json& reply, const Terminal& out);
[[nodiscard]] std::string render_sync(const Json& reply, const Terminal& out);

}  // namespace keepstone
