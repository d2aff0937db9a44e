#pragma once

#include "base/task.h"
#include "log/verify.h"
#include "memory/store.h"

namespace keepstone {

/// Replays a whole log into temporary tables, and adds a problem if the stored views say anything
/// else. Run it in a read transaction, on a connection that is used for nothing afterwards: the
/// temporary tables hide the stored ones. It changes no file of the mind.
[[nodiscard]] Result<void> check_views_by_replay(Store& store, Problems& problems, Task& task);

}  // namespace keepstone
