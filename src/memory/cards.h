#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>

#include "base/sqlite.h"
#include "memory/item.h"
#include "memory/traits.h"

namespace keepstone {

/// All that ranking needs to know of a passage and its item. An absent tag is zero.
struct Card {
  ItemRow row;
  std::optional<Time> occurred_at;
  /// When it occurred, or else when it was stored.
  Time sort_time = 0;
  Tag conversation = 0;
  Tag import_run = 0;
  Tag project = 0;
  Tag source = 0;
  /// The first term of the speaker's name.
  Tag speaker = 0;
  Traits traits;
  /// How many other things it cites or links to.
  std::int32_t links = 0;
  Role role = Role::other;
  Importance importance = Importance::normal;
};

/// The rows of `items`, read a few at a time as they are needed, and then kept in memory. It shows
/// every privacy class: `Sieve` applies a scope. Works within the caller's transaction.
class Cards {
 public:
  explicit Cards(Database& db) : db_(&db) {}

  /// Null if there is no such passage. It stays valid until `forget` or `trim`.
  [[nodiscard]] Result<const Card*> find(PassageNumber passage);

  /// Drops from memory the cards of passages `first` to `last`.
  void forget(PassageNumber first, PassageNumber last);
  /// Starts afresh if the cards have come to take some 70 MB.
  void trim();

 private:
  static constexpr std::int64_t kPerBlock = 16;
  using Block = std::array<Card, kPerBlock>;

  [[nodiscard]] Result<Block> read(PassageNumber first) const;

  Database* db_;
  std::unordered_map<std::int64_t, Block> blocks_;
};

}  // namespace keepstone
