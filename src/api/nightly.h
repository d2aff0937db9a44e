#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "api/home.h"
#include "base/json.h"

// A server leaves `consolidate` and `embed` to another process, which keeps their memory, their
// crashes and their hours of work away from its requests.

namespace keepstone {

inline constexpr std::string_view kConsolidationJob = "consolidate";

/// With this in its environment, a command reports progress as lines of JSON on standard error.
inline constexpr const char* kProgressAsJson = "KEEPSTONE_PROGRESS_AS_JSON";

/// Runs this program on the same home at low priority, and gives its JSON reply or its error. Its
/// progress and notices go to `task`, and cancelling that is as Ctrl-C to it.
[[nodiscard]] Result<Json> run_apart(Home& home, const std::vector<std::string>& arguments,
                                     Task& task);

/// Fails with `busy` while another consolidation of this home holds it.
[[nodiscard]] Result<FileLock> claim_consolidation(const Home& home);

/// The last time up to `now` that the owner's clock struck `hour`.
[[nodiscard]] Time last_strike(std::int64_t hour, Time now);

/// Consolidates every mind at the hour of the settings, or as soon after it as the machine is on.
[[nodiscard]] Result<void> consolidate_nightly(Home& home, const std::atomic<bool>& stopping);

}  // namespace keepstone
