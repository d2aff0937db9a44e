#pragma once

#include "base/effects.h"
#include "base/places.h"
#include "base/sqlite.h"
#include "base/task.h"

namespace keepstone {

/// Brings a mind of an older format to the current one, having first copied it whole, under the
/// same key, to `files.before_upgrade()`. Without that copy it changes nothing.
[[nodiscard]] Result<void> upgrade_if_old(Database& db, const MindFiles& files,
                                          const StorageKey& key, const Effects& effects,
                                          Task& task);

/// Hold the writers' lock. The folder is not synced.
[[nodiscard]] Result<void> remove_copy_before_upgrade(const MindFiles& files);

}  // namespace keepstone
