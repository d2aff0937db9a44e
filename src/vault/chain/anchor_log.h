#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "memory/mind.h"
#include "vault/chain/contract.h"

// What the log says has been anchored, and what is owed. The queue is stored nowhere: it is the
// `run` events that no `anchor` event covers, so a crash cannot lose it. Within a transaction.

namespace keepstone {

/// The content of an `anchor` event.
struct AnchorRecord {
  AnchorSite site;
  PublicKey writer{};
  Checkpoint checkpoint;
  std::int64_t block = 0;
  /// Empty for an anchor that was found on the chain afterwards.
  std::string transaction;
  /// Of the event.
  Time recorded_at = 0;
};

/// A writer's first `size` events.
struct LogPrefix {
  PublicKey writer{};
  std::int64_t size = 0;

  friend auto operator<=>(const LogPrefix&, const LogPrefix&) = default;
};

/// Oldest first, at every site.
[[nodiscard]] Result<std::vector<AnchorRecord>> recorded_anchors(Store& store);
[[nodiscard]] Result<void> record_anchor(Recorder& recorder, const AnchorRecord& anchor);

/// Where each consolidation that is not anchored at `site` ended. Until a mind has an anchor there,
/// a writer's last run stands for all its earlier ones.
[[nodiscard]] Result<std::vector<LogPrefix>> queued_runs(Store& store, const AnchorSite& site);

/// Each writer's log, if it has grown since its last anchor by more than `anchor` events.
[[nodiscard]] Result<std::vector<LogPrefix>> unanchored_logs(Store& store, const AnchorSite& site);

[[nodiscard]] Result<std::vector<PublicKey>> writers_of(Store& store);

}  // namespace keepstone
