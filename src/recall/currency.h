#pragma once

#include <optional>

#include "recall/hits.h"

// Whether what an item says still holds. Within a transaction.

namespace keepstone {

/// Fills in what has replaced the facts distilled from an item, and what contests them or it, as
/// things stood at `as_of` or else now.
[[nodiscard]] Result<void> remark_on(const Item& item, Store& store, Scope scope,
                                     std::optional<Time> as_of, Remarks& remarks, Task& task);

/// "I moved to Porto" does not say "live", but the fact that it replaced does. If a replaced fact
/// is the best match for the query's words, what stands in its place goes first.
[[nodiscard]] Result<void> add_successors(Store& store, Scope scope, const KeywordMatches& keywords,
                                          HitList& list, Task& task);

/// Remarks on every hit, and puts the current fact ahead of a message that matched by what it
/// replaced. The list may grow.
[[nodiscard]] Result<void> bring_up_to_date(Store& store, Scope scope, const Wish& wish,
                                            HitList& list, Task& task);

}  // namespace keepstone
