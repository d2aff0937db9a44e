#include "access/sitting.h"

namespace keepstone {
namespace {

constexpr Time kLife = 30 * kDay;

// A row's `thing` is an item's id, the hash of a notice, or this.
constexpr std::string_view kCompaction = "compaction";

}  // namespace

Result<Sitting> Sitting::load(Registry& registry, std::string_view session) {
  Sitting sitting(registry, sha256({session}));
  if (session.empty()) return sitting;
  TRY(registry.read([&](Database& db) -> Result<void> {
    Rows rows = TRY(db.query("SELECT thing, at FROM given WHERE session = ?",
                             {Blob{bytes_of(sitting.session_)}}));
    while (TRY(rows.next())) {
      if (const auto id = to_fixed<16>(rows.bytes(0))) sitting.items_.push_back({*id});
      if (const auto notice = to_fixed<32>(rows.bytes(0))) sitting.notices_.push_back(*notice);
      if (rows.bytes(0) == kCompaction) sitting.compacted_at_ = rows.integer(1);
    }
    return {};
  }));
  return sitting;
}

bool Sitting::has_told(std::string_view notice) const {
  return std::ranges::contains(notices_, sha256({notice}));
}

Result<void> Sitting::add(const std::vector<Id>& items,
                          const std::vector<std::string>& notices) const {
  if (items.empty() && notices.empty()) return {};
  const Time now = registry_->effects().now();
  const auto write = [&](Database& db) -> Result<void> {
    const auto insert = [&](std::string_view thing) {
      return db.run("INSERT OR REPLACE INTO given VALUES (?, ?, ?)",
                    {Blob{bytes_of(session_)}, Blob{thing}, now});
    };
    for (const Id& id : items) TRY(insert(bytes_of(id.bytes)));
    for (const std::string& notice : notices) TRY(insert(bytes_of(sha256({notice}))));
    return db.run("DELETE FROM given WHERE at < ?", {now - kLife});
  };
  return registry_->write(write, /*durable=*/false);
}

Result<void> Sitting::note_compaction() {
  items_.clear();
  notices_.clear();
  compacted_at_ = registry_->effects().now();
  const auto write = [&](Database& db) -> Result<void> {
    TRY(db.run("DELETE FROM given WHERE session = ?", {Blob{bytes_of(session_)}}));
    return db.run("INSERT INTO given VALUES (?, ?, ?)",
                  {Blob{bytes_of(session_)}, Blob{kCompaction}, compacted_at_});
  };
  return registry_->write(write, /*durable=*/false);
}

}  // namespace keepstone
