#pragma once

#include <algorithm>
#include <array>

#include "api/operation.h"

// For an operation whose first argument, `action`, decides which of its other keys apply.

namespace keepstone {

struct OperationAction {
  std::string_view name;
  Result<Json> (*run)(Call&);
  std::string_view usage;
  /// The keys that it needs, and those that it may also have.
  std::array<std::string_view, 2> needed;
  std::array<std::string_view, 8> allowed;
};

template <std::size_t N>
[[nodiscard]] constexpr auto names_of_actions(const std::array<OperationAction, N>& actions) {
  std::array<std::string_view, N> names;
  std::ranges::transform(actions, names.begin(), &OperationAction::name);
  return names;
}

/// Runs the one that was asked for, or else the first, and names it in the reply.
[[nodiscard]] Result<Json> run_action(Call& call, std::string_view operation,
                                      std::span<const OperationAction> actions);

}  // namespace keepstone
