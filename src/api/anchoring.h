#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "api/operation.h"
#include "vault/chain/contract.h"

// What operations need of the chain that the settings name.

namespace keepstone {

/// Set even while anchoring is off. Nothing before the first `anchor setup`.
[[nodiscard]] std::optional<AnchorSite> site_in(const Settings& settings);

/// Fails unless anchoring is on.
[[nodiscard]] Result<AnchorSite> site_in_use(const Settings& settings);

/// For `consolidate`. Nothing if anchoring is off, and else how many anchors were sent. It connects
/// only if a run is queued, and a failure is a notice.
[[nodiscard]] std::optional<std::int64_t> anchor_queued_runs(Call& call, Mind& mind);

/// For `verify --chain`. Adds to `problems`, and describes what the chain holds.
[[nodiscard]] Result<Json> check_against_chain(Call& call, Mind& mind,
                                               std::vector<std::string>& problems);

}  // namespace keepstone
