#pragma once

#include <vector>

#include "memory/items.h"
#include "models/embedder.h"
#include "recall/evidence.h"

namespace keepstone {

/// How many passages each index is asked for, at least.
inline constexpr std::size_t kSearchDepth = 128;

/// A query as one model's vector.
struct Meaning {
  std::string fingerprint;
  Embedding vector;
  /// The model that made it, which outlives the search.
  const Embedder* embedder = nullptr;
};

/// Searches both indexes, looks around what they find, and weighs it all. There are candidates from
/// `wanted` items or more, if so many match. Without `meaning` it is by keyword. Within a
/// transaction.
[[nodiscard]] Result<std::vector<Candidate>> find_candidates(
    Store& store, Scope scope, const Filter& filter, const Query& query,
    const KeywordMatches& keywords, const Meaning* meaning, std::size_t wanted);

}  // namespace keepstone
