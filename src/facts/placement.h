#pragma once

#include <optional>
#include <span>
#include <vector>

#include "facts/comparison.h"

namespace keepstone {

/// Where a new fact goes in the history of what it is about.
struct Placement {
  /// Facts that say the same of the same time, one that stands first.
  std::vector<Item> twins;
  /// `supersedes`, `precedes` and `contests`.
  std::vector<Ref> refs;
  /// The strictest class among the facts that it supersedes, which it must take.
  Privacy privacy = Privacy::public_;

  /// For a fact that is stored even if it has twins, as further support for them.
  [[nodiscard]] std::vector<Ref> as_refs() const;
};

/// Whether `fact` may replace `old` unasked. The owner's word ranks first, then what people said,
/// then what an agent was told or verified, and last a guess.
[[nodiscard]] bool may_override(const Body& fact, const Body& old);

/// Decides it from the facts as they stand now, within the write. Every likeness has its position.
/// `is_said_now` puts it after a fact of the same second, which is otherwise a contest.
[[nodiscard]] Result<Placement> place_fact(Store& store, Scope scope, const Draft& fact,
                                           std::span<const Likeness> likenesses, bool is_said_now,
                                           Task& task);

}  // namespace keepstone
