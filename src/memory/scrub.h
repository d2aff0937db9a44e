#pragma once

#include "base/sqlite.h"

// An erasure's commit takes text out of every table. Scrubbing then takes it out of the file:
// SQLite leaves stale copies of rows in pages that it has rebalanced, and old pages in the WAL.

namespace keepstone {

/// Call it in the erasure's transaction, so that scrubbing resumes after a crash.
[[nodiscard]] Result<void> owe_scrub(Database& db);
[[nodiscard]] Result<bool> is_scrub_owed(Database& db);

/// Moves all that the WAL holds into the file. Fails with `busy` if a reader outlasts the patience.
[[nodiscard]] Result<void> empty_the_wal(Database& db, int patience_milliseconds);

/// Rewrites the file and empties the WAL, if that is owed. Call it under the writers' lock and
/// outside a transaction. On failure it stays owed; `busy` means that a reader outlasted
/// `patience_milliseconds`.
[[nodiscard]] Result<void> scrub(Database& db, int patience_milliseconds);

}  // namespace keepstone
