#pragma once

#include "memory/mind.h"
#include "sync/batch.h"

namespace keepstone {

/// What has come to a replica from others.
struct Arrivals {
  std::int64_t events = 0;
  /// Bodies of events that it had without them.
  std::int64_t bodies = 0;
  /// Where the last event went.
  Position last = 0;
  bool has_erased = false;

  [[nodiscard]] bool is_empty() const { return events == 0 && bodies == 0; }
};

/// Stores the events that are new, with all that follows from them, or else nothing. Fails with
/// `corrupt` unless each is what its writer signed.
[[nodiscard]] Result<void> receive(Mind& mind, const Batch& batch, Arrivals& arrivals, Task& task);

/// Stores the first event of a mind in an empty log, within a transaction of its own.
[[nodiscard]] Result<void> receive_genesis(Database& db, const Entry& genesis);

/// The id of the mind that this event founds.
[[nodiscard]] Result<Id> mind_founded_by(const Entry& genesis);

}  // namespace keepstone
