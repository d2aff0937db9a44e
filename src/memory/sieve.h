#pragma once

#include "memory/cards.h"
#include "memory/items.h"

namespace keepstone {

/// Judges a card as `Items` judges a row in SQL, which is its slow twin.
class Sieve {
 public:
  Sieve(const Store& store, Scope scope, Filter filter);

  /// Whether the scope lets it be known at all. What is not must not sway a ranking either.
  [[nodiscard]] bool shows(const Card& card) const {
    return scope_.allows(card.row.privacy) && (scope_.sees_flagged() || !card.row.is_flagged);
  }
  [[nodiscard]] bool admits(const Card& card) const;

  [[nodiscard]] const Filter& filter() const { return filter_; }

 private:
  Scope scope_;
  Filter filter_;
  std::optional<Tag> project_;
  std::optional<Tag> source_;
  std::optional<Tag> unwanted_source_;
  std::optional<Tag> import_run_;
  std::optional<Tag> conversation_;
};

}  // namespace keepstone
