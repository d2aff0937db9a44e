#pragma once

#include <atomic>

#include "api/home.h"

namespace keepstone {

/// Answers hooks on the home's socket until `stopping`, then waits for those under way. If another
/// server has the socket, it takes over when that one ends.
[[nodiscard]] Result<void> serve_hooks(Home& home, const std::atomic<bool>& stopping);

}  // namespace keepstone
