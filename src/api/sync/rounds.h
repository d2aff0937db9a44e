#pragma once

#include <atomic>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "api/sync/team.h"

namespace keepstone {

/// The addresses of the mind's database and of the devices that this one calls, less the revoked.
[[nodiscard]] Result<std::vector<std::string>> addresses_to_call(Mind& mind);

/// One sync with a device, or through `link` with a database. It records a fault in the book, and
/// owes the aftermath of whatever arrived.
[[nodiscard]] Result<void> sync_with(Home& home, Session& session, const std::string& address,
                                     TeamLink& link, Synced& synced, Task& task);

/// Syncs every shared mind every `sync_seconds`, and does what that leaves, until `stopping`.
[[nodiscard]] Result<void> keep_syncing(Home& home, const std::atomic<bool>& stopping,
                                        const std::function<void(std::string_view)>& on_fault);

}  // namespace keepstone
