#include "memory/change_feed.h"

namespace keepstone {

Result<void> ChangeFeed::reset() const {
  TRY(db_->script(R"(
CREATE TABLE IF NOT EXISTS changes (
  number INTEGER PRIMARY KEY,
  kind INTEGER NOT NULL,
  first INTEGER NOT NULL,
  last INTEGER NOT NULL);
)"));
  TRY(add({Change::Kind::rebuild}));
  return db_->run("DELETE FROM changes WHERE number < ?", {db_->last_row_id()});
}

Result<void> ChangeFeed::add(const Change& change) const {
  return db_->run("INSERT INTO changes (kind, first, last) VALUES (?, ?, ?)",
                  {std::to_underlying(change.kind), change.first, change.last});
}

Result<std::int64_t> ChangeFeed::end() const {
  return TRY(db_->integer("SELECT max(number) FROM changes")).value_or(0);
}

Result<std::vector<Change>> ChangeFeed::after(std::int64_t number) const {
  Rows rows = TRY(db_->query("SELECT kind, first, last FROM changes WHERE number > ?", {number}));
  std::vector<Change> changes;
  while (TRY(rows.next())) {
    changes.push_back(
        {static_cast<Change::Kind>(rows.integer(0)), rows.integer(1), rows.integer(2)});
  }
  return changes;
}

}  // namespace keepstone
