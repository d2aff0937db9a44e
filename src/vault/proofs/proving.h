#pragma once

#include <span>
#include <string>
#include <vector>

#include "memory/store.h"
#include "vault/proofs/proof_file.h"

// Proofs from a mind's log, within the caller's transaction. They need no writer's key, and each is
// checked before it is returned, so damage gives `corrupt` and never a bad proof.

namespace keepstone {

/// Each writer's newest checkpoint, oldest writer first.
[[nodiscard]] Result<std::vector<SavedCheckpoint>> present_checkpoints(Store& store);

/// False for an event that was committed just before a crash.
[[nodiscard]] Result<bool> is_signed(Store& store, const Envelope& envelope);

/// Against its writer's newest checkpoint. The caller decides whether the body may be disclosed.
[[nodiscard]] Result<InclusionProof> prove_event(Store& store, Position position, bool with_body);

/// How the log departs from checkpoints that were saved earlier, a sentence each: a rollback, a
/// fork, or another mind altogether. Empty if it has only grown.
[[nodiscard]] Result<std::vector<std::string>> departures_from(
    Store& store, std::span<const SavedCheckpoint> saved);

/// One proof for each writer. Fails with `corrupt` if there are departures.
[[nodiscard]] Result<std::vector<ConsistencyProof>> prove_growth(
    Store& store, std::span<const SavedCheckpoint> saved);

/// How sentences name a writer.
[[nodiscard]] std::string brief_key(const PublicKey& writer);

}  // namespace keepstone
