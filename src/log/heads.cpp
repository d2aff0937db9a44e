#include "log/heads.h"

#include "log/branches.h"
#include "log/proof.h"

namespace keepstone {

Result<std::vector<SignedHead>> signed_heads(Database& db, const Id& mind) {
  Rows rows = TRY(db.query(
      "SELECT key, (SELECT note FROM checkpoints WHERE writer = number ORDER BY size DESC LIMIT 1),"
      " number FROM writers ORDER BY number"));
  std::vector<SignedHead> heads;
  while (TRY(rows.next())) {
    if (rows.is_null(1)) continue;
    const PublicKey writer = to_fixed<32>(rows.bytes(0)).value_or(PublicKey{});
    const auto checkpoint = open_checkpoint(rows.bytes(1), mind, writer);
    if (!checkpoint) return fail(Errc::corrupt, "A checkpoint is damaged. Run `keepstone verify`.");
    heads.push_back({writer, *checkpoint, std::string(rows.bytes(1)), rows.integer(2)});
  }
  return heads;
}

Result<std::vector<Hash>> leaves_of(Database& db, const PublicKey& writer,
                                    const Checkpoint& through) {
  const std::vector<std::int64_t> branches = TRY(db.integers(
      "SELECT number FROM writers WHERE key = ? ORDER BY number DESC", {Blob{bytes_of(writer)}}));
  for (const std::int64_t branch : branches) {
    std::vector<Hash> leaves = TRY(leaves_of_branch(db, branch));
    if (branch == branches.back() ||
        (through.size > 0 && through.size <= std::ssize(leaves) &&
         root_of({leaves.begin(), leaves.begin() + through.size}) == through.root))
      return leaves;
  }
  return std::vector<Hash>();
}

}  // namespace keepstone
