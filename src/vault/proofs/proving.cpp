#include "vault/proofs/proving.h"

#include "base/text.h"
#include "log/heads.h"
#include "log/merkle.h"
#include "log/proof.h"

namespace keepstone {
namespace {

std::unexpected<Error> nothing_to_prove_from() {
  return fail(Errc::corrupt,
              "The log is not what was signed, so no proof was made. Run `keepstone verify`.");
}

Result<std::optional<SavedCheckpoint>> checkpoint_over(Store& store, const Envelope& envelope) {
  const auto branch = TRY(
      store.db.integer("SELECT writer FROM envelopes e JOIN leaves USING (position) WHERE e.id = ?",
                       {envelope.id.text()}));
  std::vector<SignedHead> heads = TRY(signed_heads(store.db, store.identity.id));
  if (!branch || heads.empty()) return nothing_to_prove_from();
  for (SignedHead& head : heads) {
    if (head.branch == branch && head.checkpoint.size > envelope.seq)
      return SavedCheckpoint{store.identity.id, head.writer, head.checkpoint, std::move(head.note)};
  }
  return std::nullopt;
}

Result<std::vector<Hash>> leaves_under(Store& store, const SavedCheckpoint& head) {
  std::vector<Hash> leaves = TRY(leaves_of(store.db, head.writer, head.checkpoint));
  if (std::ssize(leaves) < head.checkpoint.size) return nothing_to_prove_from();
  leaves.resize(static_cast<std::size_t>(head.checkpoint.size));
  return leaves;
}

}  // namespace

std::string brief_key(const PublicKey& writer) { return to_hex(bytes_of(writer).substr(0, 4)); }

Result<std::vector<SavedCheckpoint>> present_checkpoints(Store& store) {
  std::vector<SavedCheckpoint> saved;
  for (SignedHead& head : TRY(signed_heads(store.db, store.identity.id)))
    saved.push_back({store.identity.id, head.writer, head.checkpoint, std::move(head.note)});
  if (saved.empty()) return nothing_to_prove_from();
  return saved;
}

Result<bool> is_signed(Store& store, const Envelope& envelope) {
  return TRY(checkpoint_over(store, envelope)).has_value();
}

Result<InclusionProof> prove_event(Store& store, Position position, bool with_body) {
  const Envelope envelope = TRY(store.log.read_envelope(position));
  std::optional<SavedCheckpoint> head = TRY(checkpoint_over(store, envelope));
  if (!head) {
    return fail(Errc::not_found,
                "{} was stored just before a crash, and its writer's key was gone before it could "
                "sign. It cannot be proved.",
                envelope.id.text());
  }
  InclusionProof proof{.envelope = encode(envelope),
                       .index = envelope.seq,
                       .path = inclusion_path(TRY(leaves_under(store, *head)), envelope.seq),
                       .head = std::move(*head)};
  if (!proves_inclusion(proof.path, leaf_hash(proof.envelope), proof.index, proof.head.checkpoint))
    return nothing_to_prove_from();
  if (!with_body) return proof;
  Rows row = TRY(store.db.query("SELECT salt, bytes FROM bodies WHERE position = ?", {position}));
  if (!TRY(row.next()) || commit_to(row.bytes(0), row.bytes(1)) != envelope.commitment)
    return nothing_to_prove_from();
  proof.salt = row.bytes(0);
  proof.body = row.bytes(1);
  return proof;
}

Result<std::vector<std::string>> departures_from(Store& store,
                                                 std::span<const SavedCheckpoint> saved) {
  std::vector<std::string> found;
  for (const SavedCheckpoint& earlier : saved) {
    if (earlier.mind != store.identity.id) {
      return std::vector{
          fmt("The checkpoint is of the mind {}, and this is {}: another mind, or "
              "one that was made anew.",
              earlier.mind.text(), store.identity.id.text())};
    }
    const std::vector<Hash> leaves = TRY(leaves_of(store.db, earlier.writer, earlier.checkpoint));
    const std::int64_t size = earlier.checkpoint.size;
    if (std::ssize(leaves) < size) {
      found.push_back(fmt("Rollback: writer {} had signed {}, and the mind now has {} from it.",
                          brief_key(earlier.writer), counted(size, "event"),
                          with_commas(std::ssize(leaves))));
    } else if (root_of({leaves.begin(), leaves.begin() + size}) != earlier.checkpoint.root) {
      found.push_back(
          fmt("Fork: writer {} had signed {}, and the mind holds others in their place.",
              brief_key(earlier.writer), counted(size, "event")));
    }
  }
  return found;
}

Result<std::vector<ConsistencyProof>> prove_growth(Store& store,
                                                   std::span<const SavedCheckpoint> saved) {
  if (const auto departures = TRY(departures_from(store, saved)); !departures.empty()) {
    return fail(Errc::corrupt,
                "No proof was made, because the mind does not go on from that checkpoint. {}",
                join(departures, " "));
  }
  std::vector<ConsistencyProof> proofs;
  std::set<const SavedCheckpoint*> continued;
  for (SavedCheckpoint& head : TRY(present_checkpoints(store))) {
    ConsistencyProof& proof = proofs.emplace_back(ConsistencyProof{.later = std::move(head)});
    const std::vector<Hash> leaves =
        TRY(leaves_of(store.db, proof.later.writer, proof.later.checkpoint));
    const auto earlier = std::ranges::find_if(saved, [&](const SavedCheckpoint& each) {
      const auto& [size, root] = each.checkpoint;
      return each.writer == proof.later.writer && size <= std::ssize(leaves) &&
             root_of({leaves.begin(), leaves.begin() + size}) == root;
    });
    if (earlier == saved.end()) continue;
    continued.insert(&*earlier);
    proof.earlier = *earlier;
    // A power cut can take the newest checkpoint, and leave its events.
    if (earlier->checkpoint.size > proof.later.checkpoint.size) proof.later = *earlier;
    proof.path = consistency_path(TRY(leaves_under(store, proof.later)), earlier->checkpoint.size);
    if (!proves_consistency(proof.path, earlier->checkpoint, proof.later.checkpoint))
      return nothing_to_prove_from();
  }
  if (continued.size() != saved.size()) return nothing_to_prove_from();
  return proofs;
}

}  // namespace keepstone
