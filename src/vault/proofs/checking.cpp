#include "vault/proofs/checking.h"

#include "base/text.h"
#include "log/merkle.h"
#include "log/proof.h"
#include "vault/proofs/proving.h"

namespace keepstone {
namespace {

void check_inclusion(const InclusionProof& proof, CheckedProof& checked) {
  checked.envelope = decode_envelope(proof.envelope);
  if (!checked.envelope || checked.envelope->writer != proof.head.writer ||
      checked.envelope->seq != proof.index ||
      !proves_inclusion(proof.path, leaf_hash(proof.envelope), proof.index,
                        proof.head.checkpoint)) {
    checked.problems.emplace_back("The event is not in the log that was signed.");
    return;
  }
  if (proof.salt.empty() && proof.body.empty()) return;
  // With a salt of any length, the end of a body could pass for the whole.
  if (proof.salt.size() == sizeof(Salt) &&
      commit_to(proof.salt, proof.body) == checked.envelope->commitment)
    checked.body = decode_body(proof.body);
  if (!checked.body) checked.problems.emplace_back("The content is not that of the event.");
}

void check_growth(const ConsistencyProof& proof, CheckedProof& checked) {
  const SavedCheckpoint& later = proof.later;
  const SavedCheckpoint earlier =
      proof.earlier.value_or(SavedCheckpoint{later.mind, later.writer, {0, root_of({})}});
  if (earlier.mind == later.mind && earlier.writer == later.writer &&
      proves_consistency(proof.path, earlier.checkpoint, later.checkpoint))
    return;
  checked.problems.push_back(
      fmt("It does not show that writer {}'s log of {} goes on from that of {}.",
          brief_key(later.writer), counted(later.checkpoint.size, "event"),
          with_commas(earlier.checkpoint.size)));
}

void check_signers(const ProofFile& file, const ProofExpectations& expected,
                   CheckedProof& checked) {
  std::vector<PublicKey> known = expected.signers;
  for (const SavedCheckpoint& saved : expected.checkpoints) known.push_back(saved.writer);
  // A mind takes a new key whenever it is restored, so growth may bring new signers.
  const bool may_be_new = expected.signers.empty() && (known.empty() || !file.growth.empty());
  for (const SavedCheckpoint& head : file.heads) {
    if (std::ranges::contains(known, head.writer)) continue;
    if (may_be_new) {
      checked.strangers.push_back(head.writer);
    } else {
      checked.problems.push_back(fmt("It is signed by {}, who was not expected.", head.signer()));
    }
  }
}

void check_against(const SavedCheckpoint& saved, const ProofFile& file, CheckedProof& checked) {
  const auto head = std::ranges::find(file.heads, saved.writer, &SavedCheckpoint::writer);
  const bool is_present = head != file.heads.end();
  if (is_present && head->checkpoint == saved.checkpoint) return;
  const auto begins_there = [&](const ConsistencyProof& proof) {
    return proof.earlier && proof.earlier->writer == saved.writer &&
           proof.earlier->checkpoint == saved.checkpoint;
  };
  if (is_present && head->checkpoint.size == saved.checkpoint.size) {
    checked.problems.push_back(fmt("Fork: writer {} has signed two different logs of {}.",
                                   brief_key(saved.writer),
                                   counted(saved.checkpoint.size, "event")));
  } else if (!file.inclusion && !std::ranges::any_of(file.growth, begins_there)) {
    checked.problems.push_back(
        fmt("It does not go on from your checkpoint of writer {}, at {}. Ask for a proof from "
            "`keepstone prove --since` that checkpoint.",
            brief_key(saved.writer), counted(saved.checkpoint.size, "event")));
  }
}

}  // namespace

CheckedProof check_proof(const ProofFile& file, const ProofExpectations& expected) {
  CheckedProof checked;
  if (file.inclusion) check_inclusion(*file.inclusion, checked);
  for (const ConsistencyProof& proof : file.growth) check_growth(proof, checked);

  const Id& mind = file.heads.front().mind;
  Id wanted = expected.mind.value_or(mind);
  if (wanted == mind && !expected.checkpoints.empty()) wanted = expected.checkpoints.front().mind;
  if (wanted != mind) {
    checked.problems.push_back(fmt("It is of the mind {}, not {}.", mind.text(), wanted.text()));
  } else {
    for (const SavedCheckpoint& saved : expected.checkpoints) check_against(saved, file, checked);
  }
  check_signers(file, expected, checked);
  if (!checked.problems.empty()) return {.problems = std::move(checked.problems)};
  return checked;
}

}  // namespace keepstone
