#include "recall/evidence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "recall/cues.h"

namespace keepstone {
namespace {

/// What a word is worth for each turn that it stands away.
constexpr float kFading = 0.8F;
/// Meaning is 0 at this place in the vector ranking, or halfway down a shorter one, and 1 at the
/// mean of the first few. That makes one set of weights serve every model.
constexpr std::size_t kNoisePlace = 100;
constexpr std::size_t kTopPlaces = 5;
constexpr float kLeastSpread = 0.08F;

/// Calls `visit(turn, score)` for each turn that `scored`, in rising order of passage, has.
template <class Visit>
void join(std::span<const std::pair<PassageNumber, std::size_t>> turns,
          std::span<const Scored> scored, Visit visit) {
  for (const auto& [passage, turn] : turns) {
    std::size_t reach = 1;
    while (reach < scored.size() && scored[reach - 1].passage < passage) reach *= 2;
    const auto near = scored.first(std::min(reach, scored.size()));
    const auto found = std::ranges::lower_bound(near, passage, {}, &Scored::passage);
    scored = scored.subspan(static_cast<std::size_t>(found - near.begin()));
    if (!scored.empty() && scored.front().passage == passage) visit(turn, scored.front().score);
  }
}

class Weigher {
 public:
  Weigher(std::span<const PooledTurn> pool, const KeywordMatches& keywords,
          std::span<const Scored> nearest)
      : pool_(pool),
        keywords_(keywords),
        terms_(keywords.terms().size()),
        words_(pool.size() * terms_),
        similarity_(pool.size()),
        meaning_(pool.size()),
        best_in_thread_(pool.size()) {
    std::vector<std::pair<PassageNumber, std::size_t>> turns;
    turns.reserve(pool.size());
    for (std::size_t i = 0; i < pool.size(); ++i) turns.emplace_back(pool[i].passage, i);
    std::ranges::sort(turns);
    for (std::size_t term = 0; term < terms_; ++term) {
      join(turns, keywords.terms()[term].passages,
           [&](std::size_t turn, float score) { words_[(turn * terms_) + term] = score; });
    }
    std::vector<Scored> in_order(nearest.begin(), nearest.end());
    std::ranges::sort(in_order, {}, &Scored::passage);
    join(turns, in_order, [&](std::size_t turn, float score) { similarity_[turn] = score; });
    if (!nearest.empty()) scale_meaning(nearest);
  }

  [[nodiscard]] Candidate weigh(std::size_t turn) const {
    Candidate candidate{.passage = pool_[turn].passage, .card = *pool_[turn].card};
    candidate.closeness.similarity = similarity_[turn];
    std::size_t first = turn;
    std::size_t last = turn;
    while (turn - first < kSurroundings && first > 0 && shares_thread(first - 1, turn)) --first;
    while (last - turn < kSurroundings && last + 1 < pool_.size() && shares_thread(last + 1, turn))
      ++last;
    weigh_words(first, turn, last, candidate);

    Signals& signals = candidate.signals;
    signals[Signal::meaning] = meaning_[turn];
    signals[Signal::meaning_in_conversation] = best_in_thread_[pool_[turn].thread];
    for (std::size_t other = std::max(first + 2, turn) - 2; other <= std::min(last, turn + 2);
         ++other) {
      if (other != turn) signals[Signal::meaning_around] += std::max(meaning_[other], 0.F) / 4;
    }
    if (first == turn) return candidate;
    const Card& before = *pool_[turn - 1].card;
    if (before.traits.asking > 0 && before.row.position != candidate.card.row.position) {
      signals[Signal::answers_by_meaning] = std::max(meaning_[turn - 1], 0.F);
      for (std::size_t term = 0; term < terms_; ++term)
        signals[Signal::answers_by_words] += word(turn - 1, term);
    }
    return candidate;
  }

 private:
  [[nodiscard]] bool shares_thread(std::size_t a, std::size_t b) const {
    return pool_[a].thread == pool_[b].thread;
  }

  [[nodiscard]] float word(std::size_t turn, std::size_t term) const {
    return words_[(turn * terms_) + term];
  }

  void scale_meaning(std::span<const Scored> nearest) {
    const bool is_small = nearest.size() <= kNoisePlace;
    const auto top = nearest.first(std::clamp<std::size_t>(nearest.size() / 10, 1, kTopPlaces));
    float high = 0;
    for (const Scored& hit : top) high += hit.score / static_cast<float>(top.size());
    const float middle = nearest.size() > 1 ? nearest[nearest.size() / 2].score : 0;
    const float low = is_small ? middle : nearest[kNoisePlace - 1].score;
    const float spread = std::max({high - low, (nearest.front().score - low) / 2, kLeastSpread});
    for (std::size_t turn = 0; turn < pool_.size(); ++turn) {
      meaning_[turn] = (similarity_[turn].value_or(nearest.back().score) - low) / spread;
      float& best = best_in_thread_[pool_[turn].thread];
      best = std::max(best, meaning_[turn]);
    }
  }

  /// Each term counts once, where it scores best, so a stretch gains only by holding more of them.
  void weigh_words(std::size_t first, std::size_t turn, std::size_t last,
                   Candidate& candidate) const {
    constexpr std::array kFaded = {1.F, kFading, kFading * kFading, kFading * kFading * kFading,
                                   kFading * kFading * kFading * kFading};
    static_assert(kFaded.size() == kSurroundings + 1);
    for (std::size_t term = 0; term < terms_; ++term) {
      float before = 0;
      float around = 0;
      bool is_near = false;
      for (std::size_t other = first; other <= last; ++other) {
        const float score = word(other, term);
        if (score == 0) continue;
        const std::size_t away = std::max(other, turn) - std::min(other, turn);
        if (other <= turn && away <= 2) before = std::max(before, score);
        around = std::max(around, score * kFaded[away]);
        is_near = is_near || away <= 1;
      }
      candidate.signals[Signal::words] += word(turn, term);
      candidate.signals[Signal::words_before] += before;
      candidate.signals[Signal::words_around] += around;
      const float share = keywords_.terms()[term].rarity / keywords_.rarity();
      if (word(turn, term) > 0) candidate.closeness.coverage += share;
      if (is_near) candidate.closeness.coverage_around += share;
    }
  }

  std::span<const PooledTurn> pool_;
  const KeywordMatches& keywords_;
  std::size_t terms_;
  /// What each term scores in each turn.
  std::vector<float> words_;
  std::vector<std::optional<float>> similarity_;
  std::vector<float> meaning_;
  std::vector<float> best_in_thread_;
};

/// Makes 1 the best candidate's score, if that holds all the query. If it holds one common word of
/// many, it gets less, and meaning decides.
void scale_words(std::span<Candidate> candidates, float whole_query) {
  float best = 0;
  for (const Candidate& candidate : candidates)
    best = std::max(best, candidate.signals[Signal::words_around]);
  if (best == 0) return;
  const float unit = std::sqrt(best * std::max(best, whole_query));
  for (Candidate& candidate : candidates) {
    for (const Signal signal :
         {Signal::words, Signal::words_before, Signal::words_around, Signal::answers_by_words})
      candidate.signals[signal] /= unit;
  }
}

}  // namespace

std::vector<Candidate> weigh_evidence(std::span<const PooledTurn> pool, const Query& query,
                                      const KeywordMatches& keywords,
                                      std::span<const Scored> nearest) {
  const Weigher weigher(pool, keywords, nearest);
  std::vector<Candidate> candidates;
  candidates.reserve(
      static_cast<std::size_t>(std::ranges::count(pool, true, &PooledTurn::is_candidate)));
  for (std::size_t turn = 0; turn < pool.size(); ++turn) {
    if (!pool[turn].is_candidate) continue;
    Candidate& candidate = candidates.emplace_back(weigher.weigh(turn));
    weigh_cues(query, candidate.card, candidate.signals);
  }
  scale_words(candidates, keywords.rarity());
  return candidates;
}

}  // namespace keepstone
