#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "memory/sieve.h"

namespace keepstone {

/// One index's best `count` passages within a filter, best first.
using IndexSearch = std::function<Result<std::vector<Scored>>(std::size_t, const PassageFilter&)>;

/// What an index offered, best first.
struct Offer {
  /// Passages that the filter admits, a few at most for each item.
  std::vector<PassageNumber> seeds;
  /// All that it scored, admitted or not.
  std::vector<Scored> scored;
};

/// Draws from the indexes the passages around which ranking looks. Within a transaction.
class Seeder {
 public:
  Seeder(Store& store, Scope scope, const Filter& filter)
      : store_(&store), items_(store, scope), sieve_(store, scope, filter) {}

  /// Seeds from `wanted` items, if there are so many, out of at least `depth` passages.
  ///
  /// Most filters pass most items, so the index is first searched without one. Only when too few
  /// survive is the filter's list of passages read, and the search repeated within it.
  [[nodiscard]] Result<Offer> draw(const IndexSearch& search, std::size_t wanted,
                                   std::size_t depth);

  /// Seeds from up to `wanted` items, among passages that are scored already.
  [[nodiscard]] Result<std::vector<PassageNumber>> pick(std::span<const Scored> scored,
                                                        std::size_t wanted);

  /// Reads the filter's list now, for a filter that is known to pass little.
  [[nodiscard]] Result<void> narrow();

  [[nodiscard]] const Sieve& sieve() const { return sieve_; }

 private:
  Store* store_;
  Items items_;
  Sieve sieve_;
  PassageFilter admitted_ = PassageFilter::all();
  /// What the last `pick` met.
  std::size_t items_picked_ = 0;
  bool has_refused_ = false;
};

}  // namespace keepstone
