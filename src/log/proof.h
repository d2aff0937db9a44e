#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "log/checkpoint.h"

// The proofs of RFC 6962, section 2.1. A path runs from the leaves towards the root.

namespace keepstone {

[[nodiscard]] Hash root_of(std::span<const Hash> leaves);

/// Shows that leaf `index`, which must exist, is in the tree of all `leaves`.
[[nodiscard]] std::vector<Hash> inclusion_path(std::span<const Hash> leaves, std::int64_t index);

/// Shows that the tree of all `leaves` begins with that of the first `earlier_size`. Empty when
/// that is none of them, or all.
[[nodiscard]] std::vector<Hash> consistency_path(std::span<const Hash> leaves,
                                                 std::int64_t earlier_size);

/// These two take any input.
[[nodiscard]] bool proves_inclusion(std::span<const Hash> path, const Hash& leaf,
                                    std::int64_t index, const Checkpoint& tree);
[[nodiscard]] bool proves_consistency(std::span<const Hash> path, const Checkpoint& earlier,
                                      const Checkpoint& later);

}  // namespace keepstone
