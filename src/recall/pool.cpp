#include "recall/pool.h"

#include <algorithm>
#include <tuple>

namespace keepstone {
namespace {

constexpr std::size_t kCandidatesEachSide = 2;
/// Passages are numbered as they arrive, so two conversations that went on at once are interleaved.
/// A thread is followed across this many passages of others.
constexpr int kLongestGap = 12;

Tag thread_of(const Card& card) {
  return card.conversation != 0 ? card.conversation : card.row.position;
}

/// An older version of a message would otherwise stand beside the newer as its neighbour.
bool is_evidence(const Card& card, const Sieve& sieve) {
  return sieve.shows(card) && (card.row.status != Status::superseded || sieve.admits(card));
}

Result<void> walk(const PooledTurn& seed, int step, Cards& cards, const Sieve& sieve,
                  std::vector<PooledTurn>& pool) {
  PassageNumber passage = seed.passage;
  int gap = 0;
  for (std::size_t found = 0; found < kCandidatesEachSide + kSurroundings && gap < kLongestGap;) {
    passage += step;
    const Card* card = TRY(cards.find(passage));
    if (card == nullptr || thread_of(*card) != thread_of(*seed.card) ||
        !is_evidence(*card, sieve)) {
      gap = seed.card->conversation == 0 ? kLongestGap : gap + 1;
      continue;
    }
    gap = 0;
    pool.push_back({passage, card, found < kCandidatesEachSide && sieve.admits(*card)});
    ++found;
  }
  return {};
}

}  // namespace

Result<std::vector<PooledTurn>> pool_around(std::span<const PassageNumber> seeds, Cards& cards,
                                            const Sieve& sieve) {
  std::vector<PooledTurn> pool;
  for (const PassageNumber passage : seeds) {
    const PooledTurn seed{passage, TRY(cards.find(passage)), true};
    invariant(seed.card != nullptr);
    pool.push_back(seed);
    TRY(walk(seed, -1, cards, sieve, pool));
    TRY(walk(seed, 1, cards, sieve, pool));
  }
  std::ranges::sort(pool, {}, [](const PooledTurn& turn) {
    return std::tuple(thread_of(*turn.card), turn.passage, !turn.is_candidate);
  });
  pool.erase(std::ranges::unique(pool, {}, &PooledTurn::passage).begin(), pool.end());
  for (std::size_t i = 1; i < pool.size(); ++i) {
    const bool is_new = thread_of(*pool[i].card) != thread_of(*pool[i - 1].card);
    pool[i].thread = pool[i - 1].thread + (is_new ? 1 : 0);
  }
  return pool;
}

}  // namespace keepstone
