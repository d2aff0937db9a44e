#pragma once

#include <string>

#include "api/operation.h"
#include "cli/terminal.h"

namespace keepstone {

[[nodiscard]] std::string general_help(const Terminal& out);
[[nodiscard]] std::string help_for(const Operation& operation, const Terminal& out);

}  // namespace keepstone
