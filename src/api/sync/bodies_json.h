#pragma once

#include "base/json.h"
#include "memory/roster.h"

namespace keepstone {

/// One entry of `bodies`. It has `skills` only if the device is `own`.
[[nodiscard]] Json describe_body(const Roster& roster, const Device& device, const PublicKey& own);

}  // namespace keepstone
