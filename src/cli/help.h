#pragma once

#include <string>

#include "api/operation.h"
#include "cli/terminal.h"

namespace keepstone {

/// "keepstone show ID [OPTIONS]".
[[nodiscard]] std::string usage_of(const Operation& operation);
/// "--mind NAME", and what it is for, with its choices.
[[nodiscard]] std::string heading_of(const Parameter& parameter);
[[nodiscard]] std::string description_of(const Parameter& parameter);

[[nodiscard]] std::string general_help(const Terminal& out);
[[nodiscard]] std::string help_for(const Operation& operation, const Terminal& out);

}  // namespace keepstone
