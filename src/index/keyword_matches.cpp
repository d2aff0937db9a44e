#include "index/keyword_matches.h"

#include <algorithm>
#include <array>
#include <utility>

namespace keepstone {
namespace {

/// Adds up a stretch of passages at a time, so that the sums stay in the processor's cache.
std::vector<Scored> sum_over(std::span<const TermMatches> terms) {
  constexpr PassageNumber kStretch = 4096;
  std::vector<std::span<const Scored>> rests;
  std::size_t postings = 0;
  for (const TermMatches& term : terms) {
    rests.emplace_back(term.passages);
    postings += term.passages.size();
  }
  std::vector<Scored> sums;
  sums.reserve(postings);
  std::array<float, kStretch> stretch{};
  for (PassageNumber first = 0; !rests.empty(); first += kStretch) {
    const auto sum_of = [&](const Scored& hit) -> float& {
      return stretch[static_cast<std::size_t>(hit.passage - first)];
    };
    const std::size_t done = sums.size();
    for (std::span<const Scored>& rest : rests) {
      for (; !rest.empty() && rest.front().passage < first + kStretch; rest = rest.subspan(1)) {
        if (sum_of(rest.front()) == 0) sums.push_back(rest.front());
        sum_of(rest.front()) += rest.front().score;
      }
    }
    for (Scored& sum : std::span(sums).subspan(done)) sum.score = std::exchange(sum_of(sum), 0);
    std::erase_if(rests, [](std::span<const Scored> rest) { return rest.empty(); });
  }
  return sums;
}

}  // namespace

KeywordMatches::KeywordMatches(std::vector<TermMatches> terms) : terms_(std::move(terms)) {
  // A pasted log has hundreds of words that occur nowhere, and the question beside it still counts.
  constexpr int kMostAbsent = 6;
  int absent = 0;
  for (const TermMatches& term : terms_) {
    if (term.passages.empty()) ++absent;
    if (!term.passages.empty() || absent <= kMostAbsent) rarity_ += term.rarity;
  }
  std::erase_if(terms_, [](const TermMatches& term) { return term.passages.empty(); });
  sums_ = sum_over(terms_);
}

std::vector<Scored> KeywordMatches::best(std::size_t count, const PassageFilter& filter) const {
  std::vector<Scored> kept;
  float least = 0;
  for (const Scored& sum : sums_) {
    if (sum.score < least || !filter.admits(sum.passage)) continue;
    kept.push_back(sum);
    if (count > 0 && kept.size() / 4 >= count) {
      keep_best(kept, count);
      least = kept.back().score;
    }
  }
  keep_best(kept, count);
  return kept;
}

}  // namespace keepstone
