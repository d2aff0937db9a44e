#pragma once

#include <vector>

#include "api/operation.h"
#include "recall/recall.h"

// What the operations that search have in common.

namespace keepstone {

/// The query, `own`, and the options that say how to rank.
[[nodiscard]] std::vector<Parameter> with_search_options(std::vector<Parameter> own);

[[nodiscard]] Result<Inquiry> inquiry_of(Call& call, Mind& mind, bool is_fallback);

/// With the profile and effort that were asked for.
[[nodiscard]] Wish wish_of(Call& call);

}  // namespace keepstone
