#pragma once

#include "api/parameter.h"
#include "base/json.h"

namespace keepstone {

/// JSON Schema for one input: its type, choices and range, and no description.
[[nodiscard]] Json schema_of(const Parameter& parameter);

/// JSON Schema's name for a type.
[[nodiscard]] std::string_view schema_type(Json::value_t type);

}  // namespace keepstone
