#pragma once

#include <vector>

#include "memory/store.h"

// Where the versions of generated pages are. Within a transaction.

namespace keepstone {

/// The newest version of every page.
[[nodiscard]] Result<std::vector<Position>> newest_layouts(Store& store);
/// Every version of one page, oldest first.
[[nodiscard]] Result<std::vector<Position>> layouts_of(Store& store, Tag page);

}  // namespace keepstone
