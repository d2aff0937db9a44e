#pragma once

#include <string>
#include <vector>

#include "memory/mind.h"

namespace keepstone {

/// Records the owner's word that these flagged items are harmless, and returns their ids.
/// Fails, clearing none, if one is not flagged.
[[nodiscard]] Result<std::vector<Id>> clear_flags(Mind& mind, const std::vector<std::string>& ids,
                                                  Task& task);

}  // namespace keepstone
