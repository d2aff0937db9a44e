#include "log/heads.h"

namespace keepstone {

Result<std::vector<SignedHead>> signed_heads(Database& db, const Id& mind) {
  Rows rows = TRY(db.query(
      "SELECT key, (SELECT note FROM checkpoints WHERE writer = number ORDER BY size DESC LIMIT 1)"
      " FROM writers ORDER BY number"));
  std::vector<SignedHead> heads;
  while (TRY(rows.next())) {
    if (rows.is_null(1)) continue;
    const PublicKey writer = to_fixed<32>(rows.bytes(0)).value_or(PublicKey{});
    const auto checkpoint = open_checkpoint(rows.bytes(1), mind, writer);
    if (!checkpoint) return fail(Errc::corrupt, "A checkpoint is damaged. Run `keepstone verify`.");
    heads.push_back({writer, *checkpoint, std::string(rows.bytes(1))});
  }
  return heads;
}

Result<std::vector<Hash>> leaves_of(Database& db, const PublicKey& writer) {
  Rows rows = TRY(
      db.query("SELECT hash FROM leaves WHERE writer = (SELECT number FROM writers WHERE key = ?)"
               " ORDER BY seq",
               {Blob{bytes_of(writer)}}));
  std::vector<Hash> leaves;
  while (TRY(rows.next())) leaves.push_back(to_fixed<32>(rows.bytes(0)).value_or(Hash{}));
  return leaves;
}

}  // namespace keepstone
