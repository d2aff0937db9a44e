#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "assistant/records.h"
#include "memory/echo.h"
#include "memory/items.h"

// A mind's one conversation with the assistant. Within a transaction.

namespace keepstone {

/// The same on every device, so that their turns make one conversation.
inline constexpr std::string_view kChatConversation = "0000000000000000000000CHAT";

/// The source of the turns that are no echoes.
inline constexpr std::string_view kToldSource = "assistant";

/// Of an answer that the owner cut short.
inline constexpr std::string_view kStoppedState = "stopped";

inline constexpr std::size_t kLongestTurn = 100'000;

[[nodiscard]] Draft owners_turn(std::string text, bool is_echo, Time now);

/// `trace` is the turn that it answers, if any. It is forgotten with any of `rests_on`.
[[nodiscard]] Draft assistants_turn(std::string_view text, const std::optional<Id>& trace,
                                    std::span<const Id> sources, std::span<const Id> rests_on,
                                    Time now);

/// The last `count` turns, or those before `before`, oldest first.
[[nodiscard]] Result<std::vector<Item>> recent_turns(Store& store, Scope scope, std::int64_t count,
                                                     const Item* before = nullptr);

/// The id of the owner's turn that this is, or answers.
[[nodiscard]] std::optional<Id> trace_of(const Item& turn);

/// Nothing if it is erased or hidden.
[[nodiscard]] Result<std::optional<Item>> item_with_id(Store& store, Scope scope, const Id& id);

}  // namespace keepstone
