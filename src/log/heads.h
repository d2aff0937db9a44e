#pragma once

#include <string>
#include <vector>

#include "base/sqlite.h"
#include "log/checkpoint.h"

// What each writer's log has been, at its end or earlier. Within the caller's transaction.

namespace keepstone {

struct SignedHead {
  PublicKey writer{};
  Checkpoint checkpoint;
  std::string note;
  std::int64_t branch = 0;
};

/// Each branch's newest checkpoint, oldest branch first. Fails with `corrupt` for a bad signature.
[[nodiscard]] Result<std::vector<SignedHead>> signed_heads(Database& db, const Id& mind);

/// The leaf hashes of a writer's events, in order: those of the branch that passes `through` a
/// checkpoint, or else of its first. None for a writer that is not in the log.
[[nodiscard]] Result<std::vector<Hash>> leaves_of(Database& db, const PublicKey& writer,
                                                  const Checkpoint& through = {});

}  // namespace keepstone
