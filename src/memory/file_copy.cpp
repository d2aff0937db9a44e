#include "memory/file_copy.h"

#include "base/text.h"
#include "log/format.h"

namespace keepstone {
namespace {

/// `column` is `name` or `sql`.
Result<std::vector<std::string>> in_schema(Database& db, std::string_view column,
                                           std::string_view type) {
  Rows rows = TRY(db.query(
      fmt("SELECT {} FROM sqlite_schema WHERE type = ? AND name NOT LIKE 'sqlite%'", column),
      {type}));
  std::vector<std::string> found;
  while (TRY(rows.next())) found.emplace_back(rows.bytes(0));
  return found;
}

Result<Rows> all_of_table(Database& db, const std::string& table) {
  return db.query(fmt("SELECT * FROM \"{}\" NOT INDEXED", table));
}

Result<void> copy_schema(Database& from, Database& to, std::string_view type) {
  for (const std::string& sql : TRY(in_schema(from, "sql", type))) TRY(to.script(sql));
  return {};
}

}  // namespace

Result<bool> are_same_rows(Rows first, Rows second) {
  while (TRY(first.next())) {
    if (!TRY(second.next())) return false;
    for (int i = 0; i < first.columns(); ++i) {
      if (first.is_null(i) != second.is_null(i) || first.bytes(i) != second.bytes(i)) return false;
    }
  }
  return !TRY(second.next());
}

Result<void> copy_mind_file(Database& mind, const Path& draft, const StorageKey& key,
                            const Effects& effects, Task& task) {
  const Transaction snapshot = TRY(mind.begin_read());
  const std::vector<std::string> tables = TRY(in_schema(mind, "name", "table"));
  Progress progress{"Rewriting", 0, 2 * std::ssize(tables)};
  const auto step = [&] {
    task.report(progress);
    ++progress.done;
    return task.keep_going();
  };
  {
    // SQLite cannot copy pages between files that keep different room for the cipher.
    Database copy = TRY(create_mind_file(draft, effects.vfs, key));
    Transaction transaction = TRY(copy.begin_write());
    TRY(copy.script(fmt("PRAGMA user_version = {}", TRY(format_of(mind)))));
    TRY(copy_schema(mind, copy, "table"));
    for (const std::string& table : tables) {
      TRY(step());
      Rows rows = TRY(all_of_table(mind, table));
      const std::vector<std::string_view> marks(static_cast<std::size_t>(rows.columns()), "?");
      TRY(copy.run_for_each(fmt("INSERT INTO \"{}\" VALUES ({})", table, join(marks, ", ")),
                            std::move(rows)));
    }
    TRY(copy_schema(mind, copy, "index"));
    TRY(copy_schema(mind, copy, "trigger"));
    TRY(transaction.commit());
  }
  Database copy = TRY(open_mind_file(draft, effects.vfs, key));
  for (const std::string& table : tables) {
    TRY(step());
    if (!TRY(are_same_rows(TRY(all_of_table(mind, table)), TRY(all_of_table(copy, table)))))
      return fail(Errc::io, "{} did not read back as written. Check the disk.", draft.string());
  }
  return keep_a_wal(copy);
}

}  // namespace keepstone
