#pragma once

#include <cstdint>
#include <set>

#include "memory/mind.h"

namespace keepstone {

/// Where devices have each saved the owner's text of one of these pages, records a version that has
/// the changes of all and the strictest of their classes. Any device with the same versions gives
/// it the same text. Returns how many it recorded.
[[nodiscard]] Result<std::int64_t> merge_concurrent_edits(Mind& mind, const std::set<Origin>& pages,
                                                          Task& task);

}  // namespace keepstone
