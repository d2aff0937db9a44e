#pragma once

#include <atomic>

#include "api/home.h"
#include "http/message.h"

namespace keepstone {

/// Takes a signed-in browser's request for a WebSocket into a page's room, until it leaves, is
/// signed out or no longer trusted, or `is_stopping`.
[[nodiscard]] HttpReply answer_live_editing(Home& home, const HttpRequest& request,
                                            std::string_view browser,
                                            const std::atomic<bool>& is_stopping);

/// Keeps the rooms in step with their minds.
[[nodiscard]] Result<void> tend_rooms(Home& home, const std::atomic<bool>& stopping);

}  // namespace keepstone
