#pragma once

#include "base/places.h"
#include "base/sqlite.h"
#include "base/task.h"

namespace keepstone {

/// The key of a mind's files, which is absent unless they are encrypted. Fails with `locked` if it
/// cannot be had. It asks nobody unless `task` can.
[[nodiscard]] Result<StorageKey> unlock(const MindFiles& files, Task& task);

}  // namespace keepstone
