#pragma once

#include <optional>
#include <span>

#include "vault/restore.h"

namespace keepstone {

struct Mended {
  Position events = 0;
  /// How many were damaged or missing, and came from a backup.
  std::int64_t taken = 0;
};

/// Makes the mind anew from its own whole events, and the rest from the first of `shelves` that has
/// them. It loses no event: unless the result verifies, against this home's last checkpoint too,
/// nothing is changed.
[[nodiscard]] Result<Mended> repair_mind(const MindFiles& files, const StorageKey& key,
                                         std::span<const Shelf> shelves, const Effects& effects,
                                         Task& task);

}  // namespace keepstone
