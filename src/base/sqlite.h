#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/bytes.h"
#include "base/files.h"
#include "base/result.h"

struct sqlite3_stmt;

namespace keepstone {

struct Blob {
  std::string_view bytes;
};

/// A statement's parameter.
struct SqlValue {
  // NOLINTBEGIN(google-explicit-constructor): written inline, in a braced list.
  template <std::integral Integer>
  SqlValue(Integer number) : value(static_cast<std::int64_t>(number)) {}
  SqlValue(std::optional<std::int64_t> number) {
    if (number) value = *number;
  }
  SqlValue(std::string_view text) : value(text) {}
  SqlValue(const std::string& text) : value(std::string_view(text)) {}
  SqlValue(Blob blob) : value(blob) {}
  // NOLINTEND(google-explicit-constructor)

  std::variant<std::monostate, std::int64_t, std::string_view, Blob> value;
};

using SqlValues = std::initializer_list<SqlValue>;

/// What a file's pages are encrypted with. Absent for a plain file.
using StorageKey = std::optional<Bytes<32>>;

class Rows;
class Transaction;

/// A connection. For one thread at a time, and it must outlive its rows and transactions.
class Database {
 public:
  enum class Mode : std::uint8_t { read_only, read_write, create };

  [[nodiscard]] static Result<Database> open(const Path& path, Mode mode, const std::string& vfs,
                                             const StorageKey& key = {});
  [[nodiscard]] static Result<Database> in_memory();

  Database(Database&&) noexcept;
  Database& operator=(Database&&) noexcept;
  ~Database();

  /// Several statements, with no parameters.
  [[nodiscard]] Result<void> script(const std::string& sql);
  /// Statements are prepared once and kept.
  [[nodiscard]] Result<Rows> query(std::string_view sql, SqlValues values = {});
  [[nodiscard]] Result<void> run(std::string_view sql, SqlValues values = {});
  /// The first column of the first row. Nothing if there is no row, or it is null.
  [[nodiscard]] Result<std::optional<std::int64_t>> integer(std::string_view sql,
                                                            SqlValues values = {});
  [[nodiscard]] Result<std::optional<std::string>> bytes(std::string_view sql,
                                                         SqlValues values = {});

  /// The first column of every row.
  [[nodiscard]] Result<std::vector<std::int64_t>> integers(std::string_view sql,
                                                           SqlValues values = {});

  /// Runs `sql` for each of the rows, with the row's columns as its parameters.
  [[nodiscard]] Result<void> run_for_each(std::string_view sql, Rows rows);

  /// One consistent view of the file, until the transaction is destroyed.
  [[nodiscard]] Result<Transaction> begin_read();
  /// A commit that is not `durable` can be undone by power loss, but never half undone.
  [[nodiscard]] Result<Transaction> begin_write(bool durable = true);

  [[nodiscard]] std::int64_t last_row_id() const;
  /// How many rows the last statement changed.
  [[nodiscard]] std::int64_t changes() const;

  /// How long a statement waits for another process before it fails with `busy`. Returns the
  /// limit that held until now.
  int wait_up_to(int milliseconds);
  /// Whether the file has been deleted or replaced since it was opened.
  [[nodiscard]] bool has_moved() const;
  /// Stops closing from writing to the file. SQLite's own reports of damage do this too.
  void leave_untouched();

  struct State;

 private:
  explicit Database(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

/// A running query. Text and blobs stay valid until the next `next()`.
class Rows {
 public:
  Rows(Rows&& other) noexcept;
  Rows& operator=(Rows&&) = delete;
  ~Rows();

  [[nodiscard]] Result<bool> next();
  [[nodiscard]] int columns() const;
  [[nodiscard]] bool is_null(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] std::optional<std::int64_t> maybe_integer(int column) const;
  [[nodiscard]] std::string_view bytes(int column) const;

 private:
  friend class Database;
  Rows(Database::State* owner, sqlite3_stmt* statement, bool* in_use)
      : owner_(owner), statement_(statement), in_use_(in_use) {}

  Database::State* owner_;
  sqlite3_stmt* statement_;
  /// Null for a statement that is not the kept one, and so is ours to finalise.
  bool* in_use_;
};

/// Rolls back unless committed.
class Transaction {
 public:
  Transaction(Transaction&& other) noexcept;
  Transaction& operator=(Transaction&&) = delete;
  ~Transaction();

  [[nodiscard]] Result<void> commit();

 private:
  friend class Database;
  explicit Transaction(Database::State* owner) : owner_(owner) {}

  Database::State* owner_;
};

}  // namespace keepstone
