#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/files.h"
#include "log/checkpoint.h"

// The three sorts of file that `prove` writes. docs/proofs.md has their layouts.

namespace keepstone {

inline constexpr std::int64_t kLargestProofFile = 200'000'000;

/// A checkpoint whose signature has been checked against the key that it names.
struct SavedCheckpoint {
  Id mind;
  PublicKey writer{};
  Checkpoint checkpoint;
  std::string note;

  [[nodiscard]] std::string signer() const { return to_hex(bytes_of(writer)); }
};

/// That an event is in its writer's log.
struct InclusionProof {
  std::string envelope;
  /// Both are empty unless the content is disclosed.
  std::string salt;
  std::string body;
  std::int64_t index = 0;
  std::vector<Hash> path;
  SavedCheckpoint head;
};

/// That one writer's log has only grown.
struct ConsistencyProof {
  /// Absent for a writer that has begun since.
  std::optional<SavedCheckpoint> earlier;
  std::vector<Hash> path;
  SavedCheckpoint later;
};

/// A file of any sort. Its signatures are checked, and its paths are not.
struct ProofFile {
  /// The newest checkpoint of each writer in it: at least one, and all of one mind.
  std::vector<SavedCheckpoint> heads;
  std::optional<InclusionProof> inclusion;
  std::vector<ConsistencyProof> growth;
};

[[nodiscard]] std::string proof_text(const InclusionProof& proof);
[[nodiscard]] std::string proof_text(std::span<const ConsistencyProof> proofs);
[[nodiscard]] std::string proof_text(std::span<const SavedCheckpoint> checkpoints);

/// Fails with `corrupt`, naming the line. Blank lines and spaces around lines count for nothing.
[[nodiscard]] Result<ProofFile> parse_proof(std::string_view text);

/// The same, from a file in any encoding that an editor or a shell saves.
[[nodiscard]] Result<ProofFile> read_proof_file(const Path& path);

}  // namespace keepstone
