#pragma once

#include <atomic>
#include <functional>

#include "api/home.h"

// A server's heartbeat for the assistant: it delivers reminders, and reflects once a chat is quiet.

namespace keepstone {

/// Says that the assistant has changed this mind. The tick opens no mind without such word, so a
/// home with many minds, or a locked one, costs it nothing.
[[nodiscard]] Result<void> alert_tick(const MindFiles& files);

/// Beats once a second until `stopping`, and looks at a few minds at most each time. A fault goes
/// to `on_fault`, and that mind is tried again a minute later.
[[nodiscard]] Result<void> keep_ticking(Home& home, const std::atomic<bool>& stopping,
                                        const std::function<void(std::string_view)>& on_fault);

}  // namespace keepstone
