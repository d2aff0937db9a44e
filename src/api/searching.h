#pragma once

#include <vector>

#include "api/operation.h"
#include "recall/recall.h"

// What the operations that search have in common.

namespace keepstone {

/// The query, `own`, and the options that say how to rank.
[[nodiscard]] std::vector<Parameter> with_search_options(std::vector<Parameter> own);

/// Runs `work` on each of the call's minds in turn. If some answer, the failure of another is a
/// notice.
[[nodiscard]] Result<void> for_each_mind(Call& call,
                                         const std::function<Result<void>(Call&)>& work);

/// Their names, for a reply.
[[nodiscard]] Json minds_of(const Call& call);

/// For the request's query, or for `instead`.
[[nodiscard]] Result<Inquiry> inquiry_of(Call& call, Mind& mind, bool is_fallback,
                                         const std::optional<std::string>& instead = {});

/// With the profile and effort that were asked for.
[[nodiscard]] Wish wish_of(Call& call);

}  // namespace keepstone
