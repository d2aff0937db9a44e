#pragma once

#include <string>
#include <vector>

#include "api/operation.h"

namespace keepstone {

/// Says what was mended, a sentence each. Call it with the session released.
[[nodiscard]] Result<std::vector<std::string>> repair_from_backups(Call& call);

}  // namespace keepstone
