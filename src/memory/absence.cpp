#include "memory/absence.h"

#include "memory/roster.h"

namespace keepstone {

Result<bool> lacks_bodies_held_elsewhere(Database& db) {
  Rows rows =
      TRY(db.query("SELECT is_wanted, key FROM withheld CROSS JOIN leaves USING (position)"
                   " CROSS JOIN writers ON number = writer"));
  std::optional<Roster> roster;
  while (TRY(rows.next())) {
    if (!roster) roster = TRY(Roster::load(db));
    const Device* writer = roster->find(to_fixed<32>(rows.bytes(1)).value_or(PublicKey{}));
    if (rows.integer(0) == 0 || writer == nullptr || !writer->is_revoked()) return true;
  }
  return false;
}

}  // namespace keepstone
