#include "recall/relevance.h"

#include <algorithm>

namespace keepstone {
namespace {

/// The strength that the best candidate needs. With each model of the catalog, text on another
/// subject mostly stays under the first, and nearly always under the second.
constexpr float kLeastIfAsked = 0.3F;
constexpr float kLeastIfUnasked = 0.4F;
/// The others need this share of the best's.
constexpr float kShareOfBest = 0.6F;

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

void drop_noise(std::vector<Candidate>& candidates, const Query& query, Bar bar, bool has_meaning) {
  if (bar == Bar::none) return;
  if (query.is_only_a_date) {
    std::erase_if(candidates, [](const Candidate& other) { return !is_of_that_time(other); });
    return;
  }
  float best = 0;
  float best_similarity = 0;
  for (const Candidate& candidate : candidates) {
    best = std::max(best, strength_of(candidate));
    best_similarity = std::max(best_similarity, candidate.closeness.similarity.value_or(0));
  }
  if (bar == Bar::unasked) {
    if (best < kLeastIfUnasked || query.is_small_talk) candidates.clear();
    const float least = std::max(kLeastIfAsked, kShareOfBest * best);
    std::erase_if(candidates, [&](const Candidate& other) { return strength_of(other) < least; });
    return;
  }
  // Words alone cannot tell a poor match from one put differently. And one who names a speaker is
  // asking about this mind.
  if (has_meaning && query.speakers.empty() && best < kLeastIfAsked) candidates.clear();
  const float least = kShareOfBest * std::max(best_similarity, kLeastIfAsked);
  std::erase_if(candidates, [&](const Candidate& other) {
    return other.closeness.coverage == 0 && other.closeness.similarity.value_or(0) < least &&
           !answers_a_match(other);
  });
}

}  // namespace keepstone
