#pragma once

#include <optional>
#include <vector>

#include "memory/annotation.h"
#include "memory/sieve.h"
#include "recall/recall.h"

namespace keepstone {

/// The message or note that consolidation took a fact from. Nothing for any other item.
[[nodiscard]] std::optional<Id> source_of(const Item& fact);

/// Raises a hit's score to `score`, for a reason that lies in another item.
void lift(Hit& hit, float score);

/// A search's results as they are put together, best first. Nothing gets in that the scope or the
/// filter refuses. Within a transaction.
///
/// A distilled fact takes no place beside its source, which holds all that the fact says and more:
/// the source takes the better of their two places, and stands for it.
class HitList {
 public:
  HitList(Store& store, Scope scope, const Filter& filter, const Query& query, Task& task)
      : store_(&store),
        items_(store, scope),
        sieve_(store, scope, filter),
        query_(&query),
        task_(&task) {}

  [[nodiscard]] Result<bool> admits(const ItemRow& row) const;

  /// With no score. Nothing if the item is refused or damaged.
  [[nodiscard]] Result<std::optional<Hit>> load(PassageNumber passage) const;
  [[nodiscard]] Result<std::optional<Hit>> load(const Candidate& candidate) const;

  /// Puts it after those that score as much. If it has a place already, it keeps the better.
  [[nodiscard]] Result<void> add(Hit hit);

  /// The hit that is this item or stands for it, if there is one.
  [[nodiscard]] const Hit* find(const Item& item) const;

  std::vector<Hit> hits;

 private:
  [[nodiscard]] Result<Hit> as_source(Hit hit) const;

  Store* store_;
  Items items_;
  Sieve sieve_;
  const Query* query_;
  Task* task_;
};

}  // namespace keepstone
