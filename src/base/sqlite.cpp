#include "base/sqlite.h"

#include <fcntl.h>
#include <sqlite3mc_amalgamation.h>

#include <cerrno>

#include "base/storage_key.h"
#include "base/swap_guard.h"
#include "base/text_map.h"

namespace keepstone {
namespace {

// Earlier versions can corrupt a WAL that two processes share.
static_assert(SQLITE_VERSION_NUMBER >= 3'051'003);
constexpr int kDefaultWaitMilliseconds = 30'000;

int bind(sqlite3_stmt* statement, int index, const SqlValue& parameter) {
  // A null pointer would bind NULL in place of an empty string.
  const auto start = [](std::string_view bytes) { return bytes.empty() ? "" : bytes.data(); };
  if (const auto* number = std::get_if<std::int64_t>(&parameter.value)) {
    return sqlite3_bind_int64(statement, index, *number);
  }
  if (const auto* text = std::get_if<std::string_view>(&parameter.value)) {
    return sqlite3_bind_text64(statement, index, start(*text), text->size(), SQLITE_TRANSIENT,
                               SQLITE_UTF8);
  }
  if (const auto* blob = std::get_if<Blob>(&parameter.value)) {
    return sqlite3_bind_blob64(statement, index, start(blob->bytes), blob->bytes.size(),
                               SQLITE_TRANSIENT);
  }
  return sqlite3_bind_null(statement, index);
}

}  // namespace

struct Database::State {
  struct Kept {
    sqlite3_stmt* statement = nullptr;
    bool in_use = false;
  };

  sqlite3* connection = nullptr;
  std::string name;
  int wait_milliseconds = kDefaultWaitMilliseconds;
  TextMap<Kept> statements;

  State() = default;
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    for (const auto& [sql, kept] : statements) sqlite3_finalize(kept.statement);
    const SwapGuard guard = SwapGuard::to_use(name);
    sqlite3_close(connection);
  }

  void leave_untouched() const {
    sqlite3_db_config(connection, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  }

  [[nodiscard]] std::unexpected<Error> failure(int code) const {
    const int cause = sqlite3_system_errno(connection);
    const int kind = code & 0xff;
    if (kind == SQLITE_FULL ||
        (kind == SQLITE_IOERR && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG))) {
      return fail(Errc::disk_full,
                  "The disk that holds {} is full, or the temporary folder is. What was stored "
                  "before is safe. Free some space and try again.",
                  name);
    }
    if (kind == SQLITE_BUSY || kind == SQLITE_LOCKED) {
      return fail(Errc::busy, "Another program holds {}. Close it and try again.", name);
    }
    // Our statements are fixed, so one that does not fit means that the tables are not ours.
    if (kind == SQLITE_CORRUPT || kind == SQLITE_NOTADB || kind == SQLITE_ERROR ||
        kind == SQLITE_CONSTRAINT) {
      leave_untouched();
      // SQLite's message for a damaged schema quotes the file's bytes.
      const char* reason =
          kind == SQLITE_CORRUPT ? sqlite3_errstr(code) : sqlite3_errmsg(connection);
      return fail(Errc::corrupt, "{} is damaged ({}). Run `keepstone verify`.", name, reason);
    }
    return fail(Errc::io, "Cannot use {} ({}). Check the disk and the file's permissions.", name,
                sqlite3_errstr(code));
  }

  [[nodiscard]] Result<void> script(const char* sql) const {
    const int code = sqlite3_exec(connection, sql, nullptr, nullptr, nullptr);
    if (code != SQLITE_OK) return failure(code);
    return {};
  }
};

Database::Database(std::unique_ptr<State> state) : state_(std::move(state)) {}
Database::Database(Database&&) noexcept = default;
Database& Database::operator=(Database&&) noexcept = default;
Database::~Database() = default;

Result<Database> Database::open(const Path& path, Mode mode, const std::string& vfs,
                                const StorageKey& key) {
  // SQLite would make the file readable by all. Its side files copy the permissions.
  if (mode == Mode::create && !path_exists(path)) TRY(File::open(path, O_WRONLY | O_CREAT));
  const int access = mode == Mode::read_only ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE;
  auto state = std::make_unique<State>();
  state->name = path.string();
  // SQLite3 Multiple Ciphers wraps a VFS when it is named with this prefix.
  const std::string layers = key && !vfs.empty() ? "multipleciphers-" + vfs : vfs;
  const int code = sqlite3_open_v2(path.c_str(), &state->connection,
                                   access | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_EXRESCODE,
                                   layers.empty() ? nullptr : layers.c_str());
  if (code != SQLITE_OK) return state->failure(code);
  if (key) {
    // A raw key, because deriving one would take 50 ms at every opening. It then has no use for the
    // salt, which begins the file, so that can say which key the file needs.
    const std::string raw = fmt("raw:{}{}", bytes_of(*key), bytes_of(id_of_key(*key)));
    const int keyed = sqlite3_key(state->connection, raw.data(), static_cast<int>(raw.size()));
    if (keyed != SQLITE_OK) return state->failure(keyed);
  }
  sqlite3_db_config(state->connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr);
  sqlite3_db_config(state->connection, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, nullptr);
  // Otherwise a statement near a partial index is planned anew for each value that is bound.
  sqlite3_db_config(state->connection, SQLITE_DBCONFIG_ENABLE_QPSG, 1, nullptr);
  sqlite3_busy_timeout(state->connection, kDefaultWaitMilliseconds);
  return Database(std::move(state));
}

Result<Database> Database::in_memory() { return open(":memory:", Mode::read_write, ""); }

Result<void> Database::script(const std::string& sql) { return state_->script(sql.c_str()); }

Result<Rows> Database::query(std::string_view sql, SqlValues values) {
  const auto kept = state_->statements.find(sql);
  const bool known = kept != state_->statements.end();
  sqlite3_stmt* statement = nullptr;
  bool* in_use = nullptr;
  if (known && !kept->second.in_use) {
    statement = kept->second.statement;
    in_use = &kept->second.in_use;
  } else {
    const int code = sqlite3_prepare_v2(state_->connection, sql.data(),
                                        static_cast<int>(sql.size()), &statement, nullptr);
    if (code != SQLITE_OK) return state_->failure(code);
    if (!known) {
      in_use = &state_->statements.emplace(sql, State::Kept{statement}).first->second.in_use;
    }
  }
  if (in_use != nullptr) *in_use = true;
  Rows rows(state_.get(), statement, in_use);
  int index = 0;
  for (const SqlValue& value : values) {
    if (const int code = bind(statement, ++index, value); code != SQLITE_OK) {
      return state_->failure(code);
    }
  }
  return rows;
}

Result<void> Database::run(std::string_view sql, SqlValues values) {
  Rows rows = TRY(query(sql, values));
  while (TRY(rows.next())) {
  }
  return {};
}

Result<std::optional<std::int64_t>> Database::integer(std::string_view sql, SqlValues values) {
  Rows rows = TRY(query(sql, values));
  if (!TRY(rows.next())) return std::nullopt;
  return rows.maybe_integer(0);
}

Result<std::optional<std::string>> Database::bytes(std::string_view sql, SqlValues values) {
  Rows rows = TRY(query(sql, values));
  if (!TRY(rows.next()) || rows.is_null(0)) return std::nullopt;
  return std::string(rows.bytes(0));
}

Result<std::vector<std::int64_t>> Database::integers(std::string_view sql, SqlValues values) {
  Rows rows = TRY(query(sql, values));
  std::vector<std::int64_t> column;
  while (TRY(rows.next())) column.push_back(rows.integer(0));
  return column;
}

Result<void> Database::run_for_each(std::string_view sql, Rows rows) {
  while (TRY(rows.next())) {
    Rows run = TRY(query(sql));
    for (int column = 0; column < rows.columns(); ++column) {
      const int code = sqlite3_bind_value(run.statement_, column + 1,
                                          sqlite3_column_value(rows.statement_, column));
      if (code != SQLITE_OK) return state_->failure(code);
    }
    TRY(run.next());
  }
  return {};
}

Result<Transaction> Database::begin_read() {
  TRY(run("BEGIN"));
  Transaction transaction(state_.get());
  // The snapshot is taken at the first read, not at BEGIN.
  TRY(run("PRAGMA schema_version"));
  return transaction;
}

Result<Transaction> Database::begin_write(bool durable) {
  TRY(state_->script(durable ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL"));
  TRY(run("BEGIN IMMEDIATE"));
  return Transaction(state_.get());
}

std::int64_t Database::last_row_id() const { return sqlite3_last_insert_rowid(state_->connection); }
std::int64_t Database::changes() const { return sqlite3_changes64(state_->connection); }

int Database::wait_up_to(int milliseconds) {
  sqlite3_busy_timeout(state_->connection, milliseconds);
  return std::exchange(state_->wait_milliseconds, milliseconds);
}

bool Database::has_moved() const {
  int moved = 0;
  sqlite3_file_control(state_->connection, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
  return moved != 0;
}

void Database::leave_untouched() { state_->leave_untouched(); }

Rows::Rows(Rows&& other) noexcept
    : owner_(other.owner_),
      statement_(std::exchange(other.statement_, nullptr)),
      in_use_(std::exchange(other.in_use_, nullptr)) {}

Rows::~Rows() {
  if (in_use_ == nullptr) {
    sqlite3_finalize(statement_);
    return;
  }
  sqlite3_reset(statement_);
  sqlite3_clear_bindings(statement_);
  *in_use_ = false;
}

Result<bool> Rows::next() {
  const int code = sqlite3_step(statement_);
  if (code != SQLITE_ROW && code != SQLITE_DONE) return owner_->failure(code);
  return code == SQLITE_ROW;
}

int Rows::columns() const { return sqlite3_column_count(statement_); }

bool Rows::is_null(int column) const {
  return sqlite3_column_type(statement_, column) == SQLITE_NULL;
}

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::optional<std::int64_t> Rows::maybe_integer(int column) const {
  return is_null(column) ? std::nullopt : std::optional(integer(column));
}

std::string_view Rows::bytes(int column) const {
  const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  return {start, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

Transaction::Transaction(Transaction&& other) noexcept
    : owner_(std::exchange(other.owner_, nullptr)) {}

Transaction::~Transaction() {
  // After some faults SQLite has rolled back already.
  if (owner_ != nullptr && sqlite3_get_autocommit(owner_->connection) == 0) {
    sqlite3_exec(owner_->connection, "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

Result<void> Transaction::commit() {
  TRY(owner_->script("COMMIT"));
  owner_ = nullptr;
  return {};
}

}  // namespace keepstone
