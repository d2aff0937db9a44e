#pragma once

#include <string_view>

#include "api/request.h"
#include "identity/trust.h"

namespace keepstone {

/// The trust that the owner needs for a request. High for whatever is not listed, so that a new
/// operation or action is safe until it is.
[[nodiscard]] TrustLevel trust_needed(std::string_view operation, const Request& request);

}  // namespace keepstone
