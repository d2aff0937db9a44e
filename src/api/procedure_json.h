#pragma once

#include <span>
#include <string>

#include "base/json.h"
#include "memory/item.h"

namespace keepstone {

/// Its trigger, steps, slots and version.
void add_procedure_fields(const Item& procedure, Json& json);

/// Puts values, each given as "name=value", into the text and steps of a procedure's JSON. `slots`
/// is left with those still open.
[[nodiscard]] Result<void> fill_procedure(const Item& procedure,
                                          std::span<const std::string> values, Json& json);

}  // namespace keepstone
