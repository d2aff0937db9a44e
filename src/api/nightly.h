#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "api/home.h"
#include "base/json.h"

// A server never consolidates itself: a model's memory and its crashes stay in another process.

namespace keepstone {

inline constexpr std::string_view kConsolidationJob = "consolidate";

/// Runs this program on the same home, and gives its JSON reply or its error.
[[nodiscard]] Result<Json> run_apart(Home& home, const std::vector<std::string>& arguments,
                                     const std::atomic<bool>* cancel);

/// The last time up to `now` that the owner's clock struck `hour`.
[[nodiscard]] Time last_strike(std::int64_t hour, Time now);

/// Consolidates every mind at the hour of the settings, or as soon after it as the machine is on.
[[nodiscard]] Result<void> consolidate_nightly(Home& home, const std::atomic<bool>& stopping);

}  // namespace keepstone
