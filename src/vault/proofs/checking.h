#pragma once

#include <optional>
#include <string>
#include <vector>

#include "log/event.h"
#include "vault/proofs/proof_file.h"

namespace keepstone {

/// What the verifier knows from elsewhere. Anybody can sign a proof, so without a signer or a
/// checkpoint it shows only that whoever holds the key that it names stands behind it.
struct ProofExpectations {
  std::optional<Id> mind;
  std::vector<PublicKey> signers;
  /// Saved earlier. Their writers count as expected signers.
  std::vector<SavedCheckpoint> checkpoints;
};

struct CheckedProof {
  std::vector<std::string> problems;
  /// Those who signed and were not expected, where that is no problem.
  std::vector<PublicKey> strangers;
  /// What an inclusion proof shows. Absent if there are problems.
  std::optional<Envelope> envelope;
  std::optional<Body> body;
};

/// Needs no mind.
[[nodiscard]] CheckedProof check_proof(const ProofFile& file, const ProofExpectations& expected);

}  // namespace keepstone
