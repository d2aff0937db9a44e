#pragma once

#include <optional>
#include <span>
#include <vector>

#include "index/keyword_matches.h"
#include "recall/pool.h"
#include "recall/query.h"
#include "recall/signals.h"

namespace keepstone {

/// How well a passage matches in itself. Signals only compare it with the other candidates, and so
/// cannot say that none is any good.
struct Closeness {
  /// The cosine with the query. Absent without vectors, or when it is not among the nearest.
  std::optional<float> similarity;
  /// The share of the query's terms that it holds, weighted by their rarity; and the share that it
  /// holds together with the turns beside it.
  float coverage = 0;
  float coverage_around = 0;
};

struct Candidate {
  PassageNumber passage = 0;
  Card card;
  Signals signals;
  Closeness closeness;
  float score = 0;
};

/// The pool's candidates, with every signal that comes from the query and the text. `nearest` is
/// what vector search scored, best first.
[[nodiscard]] std::vector<Candidate> weigh_evidence(std::span<const PooledTurn> pool,
                                                    const Query& query,
                                                    const KeywordMatches& keywords,
                                                    std::span<const Scored> nearest);

}  // namespace keepstone
