#pragma once

#include "base/json.h"

namespace keepstone {

/// OpenAPI 3.1 for every operation that HTTP can reach.
[[nodiscard]] Json openapi_document();

}  // namespace keepstone
