#pragma once

#include <cstdint>
#include <vector>

#include "base/time.h"
#include "log/checkpoint.h"
#include "vault/chain/node.h"

// Calls to contracts/Anchors.sol.

namespace keepstone {

/// One deployment of the contract.
struct AnchorSite {
  std::int64_t chain_id = 0;
  ChainAddress contract{};

  friend bool operator==(const AnchorSite&, const AnchorSite&) = default;
};

/// All that the chain learns.
struct ChainAnchor {
  Hash log{};
  Checkpoint checkpoint;
  std::int64_t block = 0;
  Time at = 0;
};

/// Stands for a writer's log on the chain.
[[nodiscard]] Hash anchored_name(const Id& mind, const PublicKey& writer);

[[nodiscard]] Result<AnchorSite> deploy_contract(const ChainNode& node, const ChainAccount& account,
                                                 std::int64_t chain_id);

/// Whether the code there is exactly ours: any other could answer what it likes. Fails if the node
/// is of another chain.
[[nodiscard]] Result<bool> has_contract(const ChainNode& node, const AnchorSite& site);

/// Oldest first.
[[nodiscard]] Result<std::vector<ChainAnchor>> read_anchors(const ChainNode& node,
                                                            const AnchorSite& site,
                                                            const ChainAddress& account);

[[nodiscard]] Result<MinedTransaction> add_anchor(const ChainNode& node, const AnchorSite& site,
                                                  const ChainAccount& account, const Hash& log,
                                                  const Checkpoint& checkpoint);

}  // namespace keepstone
