#include "harvest/cursor.h"

namespace keepstone {

Result<Cursor> Cursor::load(Mind& mind, const Path& log) {
  const Transaction snapshot = TRY(mind.read());
  Rows row =
      TRY(mind.store().db.query("SELECT opening, turn, bookmark, unwanted, size, mark FROM cursors"
                                " WHERE log = ? AND turn BETWEEN 0 AND size",
                                {mind.store().tag(log.native())}));
  if (!TRY(row.next())) return Cursor{};
  return Cursor{row.integer(0), row.integer(1), std::string(row.bytes(2)),
                row.integer(3), row.integer(4), row.integer(5)};
}

Result<void> Cursor::save(Mind& mind, const Path& log, Task& task) const {
  return mind.write_views(task, [&] {
    return mind.store().db.run(
        "INSERT OR REPLACE INTO cursors VALUES (?, ?, ?, ?, ?, ?, ?)",
        {mind.store().tag(log.native()), opening, turn, Blob{bookmark}, unwanted, size, mark});
  });
}

}  // namespace keepstone
