#include "memory/standing.h"

#include "memory/item.h"

namespace keepstone {

Result<Standing> standing_of(Database& db, Scope scope, Position position) {
  Rows item = TRY(
      db.query("SELECT id, count FROM envelopes LEFT JOIN uses USING (position) WHERE position = ?",
               {position}));
  if (!TRY(item.next())) return Standing{};
  Standing standing{.uses = item.integer(1)};
  const Id id = Id::parse(item.bytes(0)).value_or(Id{});
  Rows refs = TRY(db.query(
      "SELECT type FROM refs CROSS JOIN items USING (position) WHERE target = ? AND privacy >= ?"
      " AND flagged <= ?",
      {Blob{bytes_of(id.bytes)}, std::to_underlying(scope.strictest()), scope.sees_flagged()}));
  while (TRY(refs.next())) {
    if (is_connection(static_cast<RefType>(refs.integer(0)))) ++standing.citations;
  }
  return standing;
}

Result<void> create_uses(Database& db) {
  return db.script(
      "CREATE TABLE IF NOT EXISTS uses (position INTEGER PRIMARY KEY, count INTEGER NOT NULL)");
}

Result<void> add_use(Database& db, Position position) {
  return db.run(
      "INSERT INTO uses SELECT position, 1 FROM items WHERE position = ?"
      " ON CONFLICT DO UPDATE SET count = count + 1",
      {position});
}

Result<void> erase_uses(Database& db, Position position) {
  return db.run("DELETE FROM uses WHERE position = ?", {position});
}

}  // namespace keepstone
