#include "recall/seeds.h"

#include <unordered_map>

namespace keepstone {

Result<std::vector<PassageNumber>> Seeder::pick(std::span<const Scored> scored,
                                                std::size_t wanted) {
  constexpr int kMostForAnItem = 2;
  std::vector<PassageNumber> seeds;
  std::unordered_map<Position, int> taken;
  has_refused_ = false;
  for (const Scored& hit : scored) {
    if (taken.size() >= wanted) break;
    const Card* card = TRY(store_->cards.find(hit.passage));
    if (card == nullptr || !sieve_.admits(*card)) {
      has_refused_ = true;
    } else if (int& count = taken[card->row.position]; count < kMostForAnItem) {
      ++count;
      seeds.push_back(hit.passage);
    }
  }
  items_picked_ = taken.size();
  return seeds;
}

Result<void> Seeder::narrow() {
  if (admitted_.admits_all()) admitted_ = TRY(items_.passages_of(sieve_.filter()));
  return {};
}

Result<Offer> Seeder::draw(const IndexSearch& search, std::size_t wanted, std::size_t depth) {
  for (;;) {
    Offer offer{.scored = TRY(search(depth, admitted_))};
    offer.seeds = TRY(pick(offer.scored, wanted));
    if (items_picked_ >= wanted || offer.scored.size() < depth) return offer;
    if (has_refused_ && admitted_.admits_all() && items_picked_ * 4 < wanted) {
      TRY(narrow());
    } else {
      depth *= 4;
    }
  }
}

}  // namespace keepstone
