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

/// So that forgetting the original can say where a copy is.
[[nodiscard]] Result<void> note_promotion(Mind& mind, const Id& procedure, const std::string& to,
                                          Task& task);

}  // namespace keepstone
