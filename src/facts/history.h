#pragma once

#include <vector>

#include "memory/items.h"

namespace keepstone {

/// The group that a fact belongs to, as far as the scope may see it: all that it replaced, was
/// replaced by, contests or is repeated by, and so on. Oldest first. Within a transaction.
[[nodiscard]] Result<std::vector<Item>> history_of(Store& store, Scope scope, const Item& fact,
                                                   Task& task);

/// The standing facts that contest this one.
[[nodiscard]] Result<std::vector<Item>> rivals_of(Store& store, Scope scope, const Item& fact,
                                                  Task& task);

}  // namespace keepstone
