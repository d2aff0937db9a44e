#include "memory/spare.h"

#include "base/text.h"
#include "log/appender.h"
#include "memory/item.h"

namespace keepstone {
namespace {

/// Changes whenever the mind is restored or replaced, when the feed's numbers mean something else.
Result<std::string> history_of(Store& store) {
  return TRY(store.db.bytes("SELECT key FROM writers ORDER BY number DESC")).value_or("");
}

/// An erased fact keeps its envelope here too: its refs say which facts it replaced.
Result<void> copy_events(Store& store, const std::vector<Position>& positions, Database& spare) {
  for (const Position position : positions) {
    Rows row = TRY(store.db.query(
        "SELECT e.bytes, b.salt, b.bytes FROM envelopes e JOIN bodies b USING (position)"
        " WHERE position = ?",
        {position}));
    if (!TRY(row.next())) continue;
    TRY(spare.run("INSERT OR REPLACE INTO events VALUES (?, ?, ?, ?)",
                  {position, Blob{row.bytes(0)}, Blob{row.bytes(1)}, Blob{row.bytes(2)}}));
  }
  return spare.run("INSERT OR REPLACE INTO place VALUES (1, ?, ?)",
                   {Blob{TRY(history_of(store))}, TRY(store.feed.end())});
}

Result<void> remove_database(const Path& path) {
  TRY(remove_file(path));
  return remove_file(with_suffix(path, "-journal"));
}

}  // namespace

Result<void> Spare::catch_up(Store& store) const {
  if (path_exists(path_) && extend(store).value_or(false)) return {};
  return rewrite(store);
}

/// False if adding to the file is not enough.
Result<bool> Spare::extend(Store& store) const {
  Database spare = TRY(Database::open(path_, Database::Mode::read_write, vfs_, key_));
  const auto place = TRY(
      spare.integer("SELECT change FROM place WHERE history = ?", {Blob{TRY(history_of(store))}}));
  if (!place || *place > TRY(store.feed.end())) return false;
  const std::vector<Change> changes = TRY(store.feed.after(*place));
  std::vector<Position> added;
  for (const Change& change : changes) {
    if (change.kind == Change::Kind::erasure || change.kind == Change::Kind::rebuild) return false;
    if (change.kind == Change::Kind::knowledge) added.push_back(change.first);
  }
  // Moving the place costs a sync, so it may lag while nothing that belongs here changes.
  constexpr std::size_t kLongestLag = 1000;
  if (added.empty() && changes.size() < kLongestLag) return true;
  // With a rollback journal, power loss in a commit that is not durable could damage the file.
  Transaction transaction = TRY(spare.begin_write());
  TRY(copy_events(store, added, spare));
  TRY(transaction.commit());
  return true;
}

Result<void> Spare::rewrite(Store& store) const {
  const std::vector<Position> kept = TRY(store.db.integers(
      fmt("SELECT position FROM envelopes WHERE type IN ('{}')", join(kSpareTypes, "', '"))));
  const Path draft = with_suffix(path_, ".new");
  TRY(remove_database(draft));
  {
    Database spare = TRY(Database::open(draft, Database::Mode::create, vfs_, key_));
    Transaction transaction = TRY(spare.begin_write());
    TRY(spare.script(
        "CREATE TABLE events (position INTEGER PRIMARY KEY, envelope BLOB, salt BLOB, body BLOB);"
        "CREATE TABLE place (one INTEGER PRIMARY KEY, history BLOB, change INTEGER);"));
    TRY(copy_events(store, kept, spare));
    TRY(transaction.commit());
  }
  TRY(remove_file(with_suffix(path_, "-journal")));
  return rename_durably(draft, path_);
}

Result<void> Spare::remove(const Path& path) {
  TRY(remove_database(path));
  return remove_database(with_suffix(path, ".new"));
}

Result<void> Spare::load_into(Database& db) const {
  // Not read-only, because a crash may have left a journal to roll back.
  Database spare = TRY(Database::open(path_, Database::Mode::read_write, vfs_, key_));
  Rows rows = TRY(spare.query("SELECT position, envelope, salt, body FROM events"));
  while (TRY(rows.next())) {
    const std::optional<Envelope> envelope = decode_envelope(rows.bytes(1));
    if (!envelope) return fail(Errc::corrupt, "{} is damaged.", path_.string());
    TRY(insert_envelope(db, rows.integer(0), *envelope, rows.bytes(1)));
    TRY(db.run("INSERT INTO bodies VALUES (?, nullif(?, x''), nullif(?, x''))",
               {rows.integer(0), Blob{rows.bytes(2)}, Blob{rows.bytes(3)}}));
  }
  return {};
}

}  // namespace keepstone
