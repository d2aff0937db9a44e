#pragma once

#include <span>
#include <string_view>

#include "api/operation.h"

namespace keepstone {

[[nodiscard]] std::span<const std::string_view> identity_actions();
[[nodiscard]] Result<Json> run_identity(Call& call);

/// Brings templates from before there was a personal mind under its secret. Hold no connection.
[[nodiscard]] Result<void> reseal_templates(Home& home, Task& task);

}  // namespace keepstone
