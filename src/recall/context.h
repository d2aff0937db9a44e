#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "recall/material.h"

namespace keepstone {

/// Enough for the frame and the start of one item.
inline constexpr std::int64_t kSmallestBudget = 150;

/// The working tier: what a model is given for one turn.
struct Context {
  /// Empty when there is nothing to say.
  std::string text;
  std::int64_t tokens = 0;
  /// In the order of the text.
  std::vector<Id> sources;
};

/// Lays out as much as fits in `budget` tokens, in a fixed order: notices, the profile, procedures,
/// facts and pages, then episodes from the oldest. An item appears once.
[[nodiscard]] Context compose_context(const Material& material,
                                      std::span<const std::string> notices, std::int64_t budget);

}  // namespace keepstone
