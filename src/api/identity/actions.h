#pragma once

#include <span>
#include <string_view>

#include "api/operation.h"

namespace keepstone {

[[nodiscard]] std::span<const std::string_view> identity_actions();
[[nodiscard]] Result<Json> run_identity(Call& call);

}  // namespace keepstone
