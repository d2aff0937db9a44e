#pragma once

#include "memory/roster.h"
#include "memory/store.h"
#include "sync/batch.h"

// Works out what another replica lacks. Within a transaction.

namespace keepstone {

/// A batch ends at the first checkpoint after this much.
inline constexpr std::size_t kUsualBatchBytes = std::size_t{4} << 20;

/// Takes the same time at any size of mind.
[[nodiscard]] Result<Heads> heads_of(Store& store);

/// This replica's heads, and those of `theirs` that it holds. From these the other can tell what to
/// send even where a log has forked.
[[nodiscard]] Result<Heads> shared_heads(Store& store, const Heads& theirs);

/// The next events past position `after` that a replica with `shared` lacks. Empty when there are
/// none that are signed yet.
[[nodiscard]] Result<Batch> next_batch(Store& store, const Heads& shared, Position after,
                                       const Device& receiver,
                                       std::size_t batch_bytes = kUsualBatchBytes);

}  // namespace keepstone
