#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "memory/mind.h"

// What the owner has decided about a whole mind. Decisions are events, so they travel with it.

namespace keepstone {

/// From the narrowest circle to the widest.
enum class MindScope : std::uint8_t { personal, workspace, team, enterprise };

inline constexpr std::array<std::string_view, 4> kMindScopeNames = {"personal", "workspace", "team",
                                                                    "enterprise"};

[[nodiscard]] constexpr std::string_view name_of(MindScope scope) {
  return kMindScopeNames[std::to_underlying(scope)];
}

inline constexpr std::string_view kPersonalMind = "personal";

/// The decisions of one type, oldest first. Within a transaction.
[[nodiscard]] Result<std::vector<Event>> decisions_of(Store& store, std::string_view type);

/// Unless one was declared, the mind named "personal" is personal and any other is a workspace.
[[nodiscard]] Result<MindScope> scope_of(Mind& mind);
[[nodiscard]] Result<void> declare_scope(Mind& mind, MindScope scope, Task& task);

}  // namespace keepstone
