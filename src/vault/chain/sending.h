#pragma once

#include <cstdint>
#include <optional>

#include "vault/chain/anchor_log.h"

// Call these outside a transaction. Each waits for any other that runs in the same home.

namespace keepstone {

/// The first of `known` that is on the node's chain and holds the contract, or else a new one.
[[nodiscard]] Result<AnchorSite> find_or_deploy(Mind& mind, const ChainNode& node,
                                                std::span<const AnchorSite> known, Task& task);

/// Anchors each queued consolidation, then whatever else the log has gained, and says how many
/// anchors that took. It may be stopped at any point: the next call sends nothing twice.
[[nodiscard]] Result<std::int64_t> send_anchors(Mind& mind, const ChainNode& node,
                                                const AnchorSite& site, Task& task);

/// The sentence for a site where `has_contract` finds none.
[[nodiscard]] std::string no_contract_at(const AnchorSite& site);

}  // namespace keepstone
