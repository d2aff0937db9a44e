#pragma once

#include "base/places.h"

namespace keepstone {

/// Removes a database that nothing has open. The file itself goes last, since it is what says that
/// there is anything to remove. The folder is not synced.
[[nodiscard]] Result<void> remove_with_its_journals(const Path& database);

/// Removes the spare and the copy from before an upgrade, and syncs the folder. Hold the writers'
/// lock. They must go before the mind loses text or changes its key: were there a crash between,
/// nothing would reach what they hold.
[[nodiscard]] Result<void> remove_side_copies(const MindFiles& files);

}  // namespace keepstone
