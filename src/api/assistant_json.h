#pragma once

#include <optional>
#include <vector>

#include "assistant/persona.h"
#include "assistant/plans.h"
#include "assistant/relationship.h"
#include "base/json.h"

namespace keepstone {

/// With the output of each step's evidence, if the scope shows it. Within a transaction.
[[nodiscard]] Result<Json> plan_json(Store& store, Scope scope, const GoalTree& plan);

[[nodiscard]] Json persona_json(const Persona& persona);
[[nodiscard]] Json bonds_json(const std::vector<Bond>& bonds);
[[nodiscard]] Json id_or_null(const std::optional<Id>& id);

}  // namespace keepstone
