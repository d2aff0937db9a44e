#pragma once

#include <span>
#include <vector>

#include "base/crypto.h"
#include "index/passages.h"

namespace keepstone {

struct TermMatches {
  Tag term = 0;
  /// BM25's inverse document frequency, which is about what one occurrence scores.
  float rarity = 0;
  /// What the term adds to the score of each passage that holds it, in rising order of passage.
  std::vector<Scored> passages;
};

/// Where a query's terms occur. Ranking asks about each term apart, because a question and its
/// answer often hold different words of the query.
class KeywordMatches {
 public:
  explicit KeywordMatches(std::vector<TermMatches> terms);

  /// Those that occur somewhere.
  [[nodiscard]] std::span<const TermMatches> terms() const { return terms_; }
  /// The summed rarity of the query's terms, with the first few that occur nowhere.
  [[nodiscard]] float rarity() const { return rarity_; }

  /// The `count` passages with the highest sums, best first.
  [[nodiscard]] std::vector<Scored> best(std::size_t count, const PassageFilter& filter) const;

 private:
  std::vector<TermMatches> terms_;
  std::vector<Scored> sums_;
  float rarity_ = 0;
};

}  // namespace keepstone
