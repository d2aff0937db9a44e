#pragma once

#include <cstdint>

#include "base/scope.h"
#include "base/sqlite.h"
#include "log/event_log.h"

namespace keepstone {

/// What has come of an item since it was stored.
struct Standing {
  /// How often it was opened, on this device.
  std::int64_t uses = 0;
  /// How many items in the scope cite it.
  std::int64_t citations = 0;
};

/// Each works within the caller's transaction.
[[nodiscard]] Result<Standing> standing_of(Database& db, Scope scope, Position position);

/// Reads are not events, so the counts are no view: a rebuild keeps them.
[[nodiscard]] Result<void> create_uses(Database& db);
/// Does nothing if the item has been erased.
[[nodiscard]] Result<void> add_use(Database& db, Position position);
[[nodiscard]] Result<void> erase_uses(Database& db, Position position);

}  // namespace keepstone
