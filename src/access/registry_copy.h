#pragma once

#include <string>
#include <string_view>

#include "access/registry.h"
#include "base/task.h"

// What a backup keeps of `access.db`: the audit log and its pseudonyms, and never a grant.

namespace keepstone {

/// As of one moment. Empty if there is no file. Call `Audit::flush` first, for the latest entries.
[[nodiscard]] Result<std::string> copy_registry(Registry& registry);

/// Adds the copy's entries to this home's, which all stay. Doing it twice changes nothing, and
/// neither does an empty copy. A name erased on either side stays erased.
[[nodiscard]] Result<void> adopt_registry(Registry& registry, std::string_view copy, Task& task);

}  // namespace keepstone
