#pragma once

#include "base/sqlite.h"

namespace keepstone {

/// Whether this replica lacks a body that another device has. One that never left a device before
/// that was revoked does not count, since no sync will bring it. Within a transaction.
[[nodiscard]] Result<bool> lacks_bodies_held_elsewhere(Database& db);

}  // namespace keepstone
