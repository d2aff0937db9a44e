#include "access/registry.h"

#include "access/audit_chain.h"

namespace keepstone {
namespace {

constexpr std::int64_t kFormat = 3;
/// The next process reads all of it when it opens the file.
constexpr std::int64_t kLargestWalLeft = 500'000;

constexpr std::string_view kTables = R"(
CREATE TABLE grants (
  name TEXT PRIMARY KEY,
  secret_hash BLOB UNIQUE,
  permission INTEGER NOT NULL,
  strictest INTEGER NOT NULL,
  minds TEXT NOT NULL,
  provider TEXT NOT NULL,
  read_budget INTEGER NOT NULL,
  created_at INTEGER NOT NULL,
  has_hooks INTEGER NOT NULL);

CREATE TABLE bindings (folder TEXT PRIMARY KEY, project TEXT NOT NULL, mind TEXT NOT NULL);

CREATE TABLE pauses (began INTEGER NOT NULL, ended INTEGER, place TEXT NOT NULL DEFAULT '');

CREATE TABLE jobs (name TEXT PRIMARY KEY, every INTEGER, since INTEGER NOT NULL, done_at INTEGER, fault TEXT);

CREATE TABLE seen (who TEXT, id BLOB, at INTEGER NOT NULL, PRIMARY KEY (who, id)) WITHOUT ROWID;
CREATE INDEX seen_by_time ON seen (at);

CREATE TABLE given (session BLOB, thing BLOB, at INTEGER NOT NULL, PRIMARY KEY (session, thing)) WITHOUT ROWID;
CREATE INDEX given_by_time ON given (at);
)";

/// Since format 3.
constexpr const char* kSignInTables = R"(
CREATE TABLE IF NOT EXISTS sign_in_codes (secret_hash BLOB NOT NULL UNIQUE, expires_at INTEGER NOT NULL);

CREATE TABLE IF NOT EXISTS browsers (
  id TEXT PRIMARY KEY,
  secret_hash BLOB NOT NULL UNIQUE,
  label TEXT NOT NULL,
  signed_in_at INTEGER NOT NULL,
  used_at INTEGER NOT NULL);
)";

/// Under another name, so that a file that exists is always whole.
Result<void> create(const Path& path, const std::string& vfs) {
  TRY(create_private_folder(path.parent_path()));
  const FileLock lock = TRY(FileLock::acquire(with_suffix(path, ".lock")));
  if (path_exists(path)) return {};
  const Path draft = with_suffix(path, ".new");
  for (const Path& stale : {draft, with_suffix(draft, "-journal"), with_suffix(path, "-wal"),
                            with_suffix(path, "-shm")}) {
    TRY(remove_file(stale));
  }
  {
    Database db = TRY(Database::open(draft, Database::Mode::create, vfs));
    TRY(db.script(fmt("BEGIN; {} {}", kTables, kSignInTables)));
    TRY(create_audit_tables(db));
    TRY(db.script(fmt("PRAGMA user_version = {}; COMMIT; PRAGMA journal_mode = WAL", kFormat)));
  }
  return rename_durably(draft, path);
}

Result<void> upgrade(Database& db, const Effects& effects) {
  Transaction transaction = TRY(db.begin_write());
  // Another process may have been first.
  if (TRY(db.integer("PRAGMA user_version")) == 1) TRY(upgrade_audit_tables(db, effects));
  TRY(db.script(kSignInTables));
  TRY(db.script(fmt("PRAGMA user_version = {}", kFormat)));
  return transaction.commit();
}

Result<Database> open(const Path& path, const Effects& effects) {
  Database db = TRY(Database::open(path, Database::Mode::read_write, effects.vfs));
  const auto format = TRY(db.integer("PRAGMA user_version"));
  if (format > kFormat) {
    return fail(Errc::needs_upgrade, "A later Keepstone has written {}. Upgrade Keepstone.",
                path.string());
  }
  TRY(db.script("PRAGMA fullfsync = ON; PRAGMA secure_delete = ON"));
  if (format >= 1 && format < kFormat) TRY(upgrade(db, effects));
  return db;
}

}  // namespace

Registry::~Registry() {
  // Emptying the WAL takes several syncs, which a command that only logged a read should not pay.
  const std::int64_t wal = size_on_disk(with_suffix(path_, "-wal"));
  if (db_ && !has_written_durably_ && wal > 0 && wal < kLargestWalLeft) db_->leave_untouched();
}

Result<void> Registry::use(bool may_create, const Work& work) {
  const std::scoped_lock lock(mutex_);
  if (db_ && db_->has_moved()) db_.reset();
  if (!db_ && !may_create && !path_exists(path_)) return {};
  const auto run = [&]() -> Result<void> {
    if (!db_ && !path_exists(path_)) TRY(create(path_, effects_.vfs));
    if (!db_) db_.emplace(TRY(open(path_, effects_)));
    return work(*db_);
  };
  Result<void> done = run();
  if (done || done.error().code != Errc::corrupt) return done;
  db_.reset();
  return fail(
      Errc::corrupt,
      "{} is damaged. It holds no memories. Move it away, then connect your agents, make your "
      "tokens and bind your folders again. A restore brings back its audit log.",
      path_.string());
}

Result<void> Registry::read(const Work& work) {
  return use(false, [&](Database& db) -> Result<void> {
    const Transaction snapshot = TRY(db.begin_read());
    return work(db);
  });
}

Result<void> Registry::write(const Work& work, bool durable) {
  return use(true, [&](Database& db) -> Result<void> {
    has_written_durably_ = has_written_durably_ || durable;
    Transaction transaction = TRY(db.begin_write(durable));
    TRY(work(db));
    return transaction.commit();
  });
}

Result<void> Registry::scrub() {
  return use(false, [&](Database& db) -> Result<void> {
    // Even with `secure_delete`, a page that was rebalanced can keep a stale copy of a row.
    TRY(db.script("PRAGMA synchronous = FULL; VACUUM"));
    if (TRY(db.integer("PRAGMA wal_checkpoint(TRUNCATE)")) == 0) return {};
    return fail(Errc::busy,
                "Another process is reading {}, so what was erased is still in its WAL. Run this "
                "again in a moment.",
                path_.string());
  });
}

}  // namespace keepstone
