#pragma once

#include <set>
#include <vector>

#include "memory/store.h"

// What must go with an erasure although it derives from nothing erased. Within a transaction.

namespace keepstone {

/// `chosen`, and every repeat, confirmation or compaction of a fact among them: forgetting a fact
/// by its id must not leave the same words standing.
[[nodiscard]] Result<std::vector<Position>> with_same_facts(Store& store,
                                                            std::vector<Position> chosen);

/// The pages and changes of entities that would outlive all their facts, if `going` went. They hold
/// a name, or its tag.
[[nodiscard]] Result<std::set<Position>> remnants_of(Store& store, const std::set<Position>& going);

}  // namespace keepstone
