#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "api/home.h"
#include "base/json.h"

// One process of a home observes the desktop, and keeps what it sees in memory. Others ask it over
// a socket. Its report has `state`, `reason`, `mind`, `active`, `windows` and `observations`.

namespace keepstone {

/// Observes once a second, and whenever it is asked, until `stopping`. It checks the consent, the
/// pauses and the exclusions before each observation, and waits while another process observes.
/// `on_change` is told of each new state, and never of a title.
[[nodiscard]] Result<void> keep_observing(Home& home, const std::atomic<bool>& stopping,
                                          const std::function<void(std::string_view)>& on_change);

/// From a fresh observation. Nothing if no process is observing.
[[nodiscard]] std::optional<Json> ask_observer(const Path& home);

/// The same, or else a report of why there is none. It takes a connection, so hold no other.
[[nodiscard]] Json observer_report(Home& home);

/// Lines for a prompt, about the latest windows that this mind's assistant may know of.
[[nodiscard]] std::string windows_for_assistant(const MindFiles& files);

}  // namespace keepstone
