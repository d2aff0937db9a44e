#pragma once

#include <string>

#include "memory/decisions.h"

// A procedure is promoted by copying it, and nothing that it rests on, to a mind of wider scope.

namespace keepstone {

/// Fails unless the item is a standing procedure that others may be shown, and the step is upwards.
[[nodiscard]] Result<void> check_promotion(const Item& procedure, MindScope from, MindScope to);

/// Stores the copy as approved by the owner, unless the mind has it already. Gives its id.
[[nodiscard]] Result<Id> adopt_procedure(Mind& mind, const Item& procedure, MindScope from,
                                         Task& task);

}  // namespace keepstone
