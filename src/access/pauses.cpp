#include "access/pauses.h"

namespace keepstone {

Result<Pauses> Pauses::load(Registry& registry) {
  Pauses pauses;
  TRY(registry.read([&](Database& db) -> Result<void> {
    Rows rows = TRY(db.query("SELECT began, ended, place FROM pauses"));
    while (TRY(rows.next())) {
      pauses.gaps.push_back({{rows.integer(0), rows.maybe_integer(1).value_or(INT64_MAX)},
                             "",
                             std::string(rows.bytes(2))});
      if (rows.is_null(1)) pauses.since = rows.integer(0);
    }
    return {};
  }));
  return pauses;
}

Result<void> disown_past(Registry& registry, const std::string& place) {
  return registry.write([&](Database& db) {
    return db.run("INSERT INTO pauses VALUES (0, ?, ?)", {registry.effects().now(), place});
  });
}

Result<bool> set_paused(Registry& registry, bool is_paused) {
  bool has_changed = false;
  TRY(registry.write([&](Database& db) -> Result<void> {
    TRY(db.run(is_paused ? "INSERT INTO pauses SELECT ?, NULL, ''"
                           " WHERE NOT EXISTS (SELECT 1 FROM pauses WHERE ended IS NULL)"
                         : "UPDATE pauses SET ended = ? WHERE ended IS NULL",
               {registry.effects().now()}));
    has_changed = db.changes() > 0;
    return {};
  }));
  return has_changed;
}

}  // namespace keepstone
