#include "recall/relevance.h"

#include <algorithm>
#include <cmath>
#include <functional>

namespace keepstone {
namespace {

/// Each candidate needs this share of what the best has.
constexpr float kShareOfBest = 0.6F;
/// To count as good, the best must be this far above chance, and this high.
constexpr float kClearMargin = 0.12F;
constexpr float kLeastGood = 0.36F;

/// The cosine that the nearest of so many unrelated passages reaches by chance. It grows as the
/// largest of normal draws does, until a mind is so large that something in it is always related.
/// The catalog's models are alike in this, once angles are measured from their centres.
float chance_among(std::int64_t passages) {
  constexpr float kSpread = 0.075F;
  constexpr float kHighest = 0.3F;
  const auto count = static_cast<float>(std::max<std::int64_t>(passages, 1));
  return std::min(kSpread * std::sqrt(2 * std::log1p(count)), kHighest);
}

/// A word or two can mean a sentence and still be far from it, as "savings" is from "I bank at
/// Quillbank". A longer query that does has more to show for it.
float least_for(const Query& query, float chance) {
  constexpr std::array kByTerms = {0.F, 0.F, 0.F, 0.26F, 0.3F};
  return std::max(chance, kByTerms[std::min(query.terms.size(), kByTerms.size() - 1)]);
}

/// On the scale of a cosine. Words alone can be enough, as a passage may have no vector yet.
float strength_of(const Candidate& candidate) {
  const Closeness& closeness = candidate.closeness;
  return std::max(closeness.similarity.value_or(0) + (0.25F * closeness.coverage_around),
                  0.7F * closeness.coverage_around);
}

bool answers_a_match(const Candidate& candidate) {
  constexpr float kNearTheTop = 0.8F;
  return candidate.signals[Signal::answers_by_words] > 0 ||
         candidate.signals[Signal::answers_by_meaning] >= kNearTheTop;
}

bool is_of_that_time(const Candidate& candidate) {
  return candidate.signals[Signal::said_then] > 0 || candidate.signals[Signal::speaks_of_then] > 0;
}

}  // namespace

Relevance drop_noise(std::vector<Candidate>& candidates, const Query& query, Bar bar,
                     std::optional<std::int64_t> searched_by_meaning) {
  if (query.is_only_a_date) {
    const auto has_the_date = [&](const Candidate& candidate) {
      constexpr float kEveryWord = 0.99F;
      return is_of_that_time(candidate) ||
             (!query.periods.front().is_relative && candidate.closeness.coverage > kEveryWord);
    };
    if (bar != Bar::none) std::erase_if(candidates, std::not_fn(has_the_date));
    return std::ranges::any_of(candidates, has_the_date) ? Relevance::good : Relevance::none;
  }
  float best = 0;
  float best_similarity = 0;
  for (const Candidate& candidate : candidates) {
    best = std::max(best, strength_of(candidate));
    best_similarity = std::max(best_similarity, candidate.closeness.similarity.value_or(0));
  }
  const float chance = chance_among(searched_by_meaning.value_or(INT32_MAX));
  const float least_good = std::max(chance + kClearMargin, kLeastGood);
  Relevance relevance = best >= least_good ? Relevance::good : Relevance::weak;
  // Words alone cannot tell a poor match from one put differently. And one who names a speaker is
  // asking about this mind.
  if (candidates.empty() ||
      (searched_by_meaning && query.speakers.empty() && best < least_for(query, chance)))
    relevance = Relevance::none;
  if (bar == Bar::none) return relevance;
  if (relevance == Relevance::none ||
      (bar == Bar::unasked && (relevance == Relevance::weak || query.is_small_talk))) {
    candidates.clear();
    return Relevance::none;
  }
  const float least_similarity = kShareOfBest * std::max(best_similarity, chance);
  const float least_strength =
      bar == Bar::unasked ? std::max(kShareOfBest * best, least_good - (kClearMargin / 2)) : -1;
  std::erase_if(candidates, [&](const Candidate& other) {
    const bool matches_in_itself = other.closeness.coverage > 0 || answers_a_match(other) ||
                                   other.closeness.similarity.value_or(0) >= least_similarity;
    return !matches_in_itself || strength_of(other) < least_strength;
  });
  return candidates.empty() ? Relevance::none : relevance;
}

}  // namespace keepstone
