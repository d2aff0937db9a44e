#include "log/format.h"

#include <array>

#include "base/storage_key.h"
#include "base/swap_guard.h"

namespace keepstone {
namespace {

constexpr std::int64_t kApplicationId = 0x4B'45'45'50;  // "KEEP"

Result<void> create_log(Database& db) {
  return db.script(R"(
CREATE TABLE envelopes (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  type TEXT NOT NULL,
  schema_version INTEGER NOT NULL,
  flags INTEGER NOT NULL,
  origin BLOB NOT NULL,
  bytes BLOB NOT NULL);
CREATE INDEX envelopes_by_origin ON envelopes (origin);
CREATE INDEX envelopes_to_understand ON envelopes (type, schema_version) WHERE flags & 1;

CREATE TABLE bodies (position INTEGER PRIMARY KEY, salt BLOB, bytes BLOB);

CREATE TABLE writers (
  number INTEGER PRIMARY KEY,
  key BLOB NOT NULL UNIQUE,
  size INTEGER NOT NULL,
  clock INTEGER NOT NULL,
  frontier BLOB NOT NULL);

CREATE TABLE leaves (
  position INTEGER PRIMARY KEY,
  writer INTEGER NOT NULL,
  seq INTEGER NOT NULL,
  id TEXT NOT NULL,
  hash BLOB NOT NULL);
CREATE INDEX leaves_by_writer ON leaves (writer, seq);

CREATE TABLE checkpoints (writer INTEGER NOT NULL, size INTEGER NOT NULL, note TEXT NOT NULL);
CREATE INDEX checkpoints_by_writer ON checkpoints (writer, size);

CREATE TABLE local_state (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;

CREATE TRIGGER envelopes_never_change BEFORE UPDATE ON envelopes
BEGIN SELECT RAISE(ABORT, 'an envelope never changes'); END;
CREATE TRIGGER envelopes_stay BEFORE DELETE ON envelopes
BEGIN SELECT RAISE(ABORT, 'an envelope is never deleted'); END;
CREATE TRIGGER bodies_never_change BEFORE UPDATE ON bodies
WHEN NEW.position != OLD.position OR NEW.salt IS NOT NULL OR NEW.bytes IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'a body can be erased but not edited'); END;
CREATE TRIGGER bodies_stay BEFORE DELETE ON bodies
BEGIN SELECT RAISE(ABORT, 'a body is erased by setting it to null'); END;
)");
}

Result<void> allow_replicas(Database& db) {
  return db.script(R"(
ALTER TABLE writers RENAME TO unforked;
CREATE TABLE writers (
  number INTEGER PRIMARY KEY,
  key BLOB NOT NULL,
  size INTEGER NOT NULL,
  clock INTEGER NOT NULL,
  frontier BLOB NOT NULL,
  forks_after INTEGER NOT NULL DEFAULT 0);
INSERT INTO writers SELECT *, 0 FROM unforked;
DROP TABLE unforked;

CREATE TABLE withheld (position INTEGER PRIMARY KEY, is_wanted INTEGER NOT NULL);
CREATE INDEX wanted_bodies ON withheld (position) WHERE is_wanted;

DROP TRIGGER bodies_never_change;
CREATE TRIGGER bodies_never_change BEFORE UPDATE ON bodies
WHEN NEW.position != OLD.position OR (coalesce(NEW.salt, NEW.bytes) IS NOT NULL
  AND (OLD.salt IS NOT NULL OR OLD.position NOT IN (SELECT position FROM withheld)))
BEGIN SELECT RAISE(ABORT, 'a body can be erased but not edited'); END;
)");
}

constexpr auto kMigrations = std::to_array<Migration>({create_log, allow_replicas});

Result<void> configure(Database& db) {
  // VACUUM would otherwise copy the whole mind into memory. An encrypted mind's temporary files
  // are encrypted too.
  return db.script(
      "PRAGMA temp_store = FILE;"
      "PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;"
      "PRAGMA cell_size_check = ON; PRAGMA cache_size = -32768;"
      "PRAGMA wal_autocheckpoint = 12000; PRAGMA journal_size_limit = 67108864;");
}

}  // namespace

std::span<const Migration> migrations() { return kMigrations; }

std::int64_t current_format() { return std::ssize(kMigrations); }

Result<Database> open_mind_file(const Path& path, const std::string& vfs, const StorageKey& key) {
  const SwapGuard guard = SwapGuard::to_use(path);
  // SQLite would take an empty file for a new database, and delete the WAL beside it.
  if (size_on_disk(path) == 0) {
    return fail(Errc::corrupt, "{} is {}.", path.string(), path_exists(path) ? "empty" : "missing");
  }
  if (const auto named = key ? FileHeader::of(path).key : std::nullopt;
      named && named != id_of_key(*key)) {
    return fail(
        Errc::corrupt,
        "{} is damaged, or has another key. If it is an older copy, put its recovery key in "
        "KEEPSTONE_PASSPHRASE.",
        path.string());
  }
  Database db = TRY(Database::open(path, Database::Mode::read_write, vfs, key));
  const std::int64_t format = TRY(format_of(db));
  if (TRY(db.integer("PRAGMA application_id")) != kApplicationId || format < 1) {
    db.leave_untouched();
    return fail(Errc::corrupt, "{} is not a Keepstone mind.", path.string());
  }
  if (format > current_format()) {
    db.leave_untouched();
    return fail(Errc::needs_upgrade,
                "{} has format {}, and this Keepstone reads up to format {}. Upgrade Keepstone.",
                path.string(), format, current_format());
  }
  TRY(configure(db));
  return db;
}

Result<Database> create_mind_file(const Path& path, const std::string& vfs, const StorageKey& key) {
  Database db = TRY(Database::open(path, Database::Mode::create, vfs, key));
  TRY(configure(db));
  TRY(db.script(fmt("PRAGMA application_id = {}", kApplicationId)));
  return db;
}

Result<void> keep_a_wal(Database& db) { return db.script("PRAGMA journal_mode = WAL"); }

Result<std::int64_t> format_of(Database& db) {
  return TRY(db.integer("PRAGMA user_version")).value_or(0);
}

Result<void> migrate(Database& db, std::span<const Migration> steps) {
  Transaction transaction = TRY(db.begin_write());
  const auto done = static_cast<std::size_t>(TRY(format_of(db)));
  if (done >= steps.size()) return {};
  for (const Migration step : steps.subspan(done)) TRY(step(db));
  TRY(db.script(fmt("PRAGMA user_version = {}", steps.size())));
  return transaction.commit();
}

}  // namespace keepstone
