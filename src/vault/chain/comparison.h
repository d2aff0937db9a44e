#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "vault/chain/anchor_log.h"

namespace keepstone {

/// How a mind stands to its account's anchors.
struct ChainComparison {
  /// All that the chain holds, oldest first.
  std::vector<ChainAnchor> anchors;
  /// Those that fit the log, and have no `anchor` event: a crash or a restore lost it.
  std::vector<AnchorRecord> unrecorded;
  /// How many events the anchors that fit cover.
  std::int64_t events_covered = 0;
  std::vector<std::string> problems;
};

/// Takes the anchors from the chain, never from the log, whose `anchor` events could have been
/// rewritten with the rest. The contract must be there. Call it outside a transaction.
[[nodiscard]] Result<ChainComparison> compare_with_chain(Mind& mind, const ChainNode& node,
                                                         const AnchorSite& site);

}  // namespace keepstone
