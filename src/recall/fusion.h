#pragma once

#include <span>
#include <vector>

#include "memory/item.h"

namespace keepstone {

/// An item, and the passage of it that matched best.
struct Candidate {
  ItemRow row;
  PassageNumber passage = 0;
  double score = 0;
};

/// Reciprocal rank fusion with k = 60. Each ranking holds an item once, best first. Ties, and the
/// choice of passage, go to the earlier ranking.
[[nodiscard]] std::vector<Candidate> fuse(std::span<const std::vector<Candidate>> rankings);

}  // namespace keepstone
