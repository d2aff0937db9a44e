#pragma once

#include <span>
#include <vector>

#include "memory/sieve.h"

namespace keepstone {

/// A passage under consideration. Its thread is its conversation, or else its own item.
struct PooledTurn {
  PassageNumber passage = 0;
  const Card* card = nullptr;
  /// Whether it may be a result. The others are there as evidence for their neighbours.
  bool is_candidate = false;
  /// Turns of one thread share a number, and stand together in the order they were said.
  std::size_t thread = 0;
};

/// How many turns on each side of a passage count as evidence for it.
inline constexpr std::size_t kSurroundings = 4;

/// The seeds with their surroundings. Those next to a seed are candidates too, since an answer
/// often shares no word with its question. Within a transaction.
[[nodiscard]] Result<std::vector<PooledTurn>> pool_around(std::span<const PassageNumber> seeds,
                                                          Cards& cards, const Sieve& sieve);

}  // namespace keepstone
