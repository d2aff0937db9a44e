#pragma once

#include <vector>

#include "api/operation.h"

// What `token` and `connect` share: the options that shape a grant, and how one is shown.

namespace keepstone {

[[nodiscard]] std::vector<Parameter> with_grant_options(std::vector<Parameter> own);

/// `grant`, changed by the options that were given. Fails for a mind that does not exist.
[[nodiscard]] Result<Grant> grant_from(const Call& call, Grant grant);

[[nodiscard]] Json to_json(const Grant& grant);

/// How many items of its minds a grant would show, if the strictest class that it may read were
/// `strictest` and consents stood in no way.
[[nodiscard]] Result<std::int64_t> count_visible(Call& call, const std::vector<std::string>& minds,
                                                 Privacy strictest);

}  // namespace keepstone
