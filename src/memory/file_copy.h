#pragma once

#include "base/effects.h"
#include "base/sqlite.h"
#include "base/task.h"

namespace keepstone {

/// Writes every table of a mind to the new file `draft`, under `key`, then reads it back and
/// compares. The result is synced and closed, with no WAL. Hold the writers' lock.
[[nodiscard]] Result<void> copy_mind_file(Database& mind, const Path& draft, const StorageKey& key,
                                          const Effects& effects, Task& task);

/// Whether two queries give the same rows, in the same order.
[[nodiscard]] Result<bool> are_same_rows(Rows first, Rows second);

}  // namespace keepstone
