#include "memory/cards.h"

#include <algorithm>
#include <cstring>

#include "memory/item_row.h"

namespace keepstone {

Result<Cards::Block> Cards::read(PassageNumber first) const {
  static const std::string sql =
      fmt("SELECT {}, occurred_at, sort_time, conversation, import, project, source, speaker,"
          " links, role, importance, traits FROM items WHERE first_passage < ?2 AND"
          " first_passage >= coalesce("
          " (SELECT max(first_passage) FROM items WHERE first_passage <= ?1), 0)",
          kRowColumns);
  Block block;
  Rows rows = TRY(db_->query(sql, {first, first + kPerBlock}));
  while (TRY(rows.next())) {
    const auto number = [&](int column) { return rows.integer(kRowColumnCount + column); };
    Card card{.row = TRY(item_row_in(rows)),
              .occurred_at = rows.maybe_integer(kRowColumnCount),
              .sort_time = number(1),
              .conversation = number(2),
              .import_run = number(3),
              .project = number(4),
              .source = number(5),
              .speaker = number(6),
              .links = static_cast<std::int32_t>(number(7)),
              .role = static_cast<Role>(number(8)),
              .importance = static_cast<Importance>(number(9))};
    const std::string_view traits = rows.bytes(kRowColumnCount + 10);
    if (traits.size() != static_cast<std::size_t>(card.row.passages) * sizeof(Traits) ||
        card.importance > Importance::deprecated) {
      return damaged_items();
    }
    const PassageNumber start = card.row.first_passage;
    const PassageNumber end = std::min(start + card.row.passages, first + kPerBlock);
    for (PassageNumber passage = std::max(start, first); passage < end; ++passage) {
      std::memcpy(&card.traits, &traits[static_cast<std::size_t>(passage - start) * sizeof(Traits)],
                  sizeof(Traits));
      block[static_cast<std::size_t>(passage - first)] = card;
    }
  }
  return block;
}

Result<const Card*> Cards::find(PassageNumber passage) {
  if (passage < 1) return nullptr;
  const std::int64_t number = passage / kPerBlock;
  auto block = blocks_.find(number);
  if (block == blocks_.end()) block = blocks_.emplace(number, TRY(read(number * kPerBlock))).first;
  const Card& card = block->second[static_cast<std::size_t>(passage % kPerBlock)];
  return card.row.passages == 0 ? nullptr : &card;
}

void Cards::forget(PassageNumber first, PassageNumber last) {
  first /= kPerBlock;
  last /= kPerBlock;
  if (last - first > std::ssize(blocks_)) {
    std::erase_if(blocks_,
                  [&](const auto& block) { return block.first >= first && block.first <= last; });
    return;
  }
  for (std::int64_t number = first; number <= last; ++number) blocks_.erase(number);
}

void Cards::trim() {
  constexpr std::size_t kMostBytes = 70'000'000;
  if (blocks_.size() * sizeof(Block) > kMostBytes) blocks_.clear();
}

}  // namespace keepstone
