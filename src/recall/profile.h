#pragma once

#include <optional>

#include "memory/store.h"
#include "recall/signals.h"

// The signals that do not depend on the query. A profile says how much each counts.

namespace keepstone {

/// Recency, importance, and whether it is in the preferred project.
void weigh_nature(const Card& card, Time now, std::optional<Tag> project, Signals& signals);

/// Use and connections. These take a look-up each, within a transaction.
[[nodiscard]] Result<void> weigh_standing(Store& store, Scope scope, const Card& card,
                                          Signals& signals);

}  // namespace keepstone
