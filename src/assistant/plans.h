#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "assistant/records.h"
#include "assistant/requests.h"

// A plan is a tree of goals, whose leaves are tool calls. Within a transaction.

namespace keepstone {

enum class GoalState : std::uint8_t {
  no_action,
  pending,
  /// For the owner's yes.
  waiting,
  started,
  achieved,
  failed,
  refused,
  declined,
  cancelled,
};

/// Indexed by `GoalState`. They are stored.
inline constexpr std::array<std::string_view, 9> kGoalStateNames = {
    "no_action", "pending", "waiting",  "started",  "achieved",
    "failed",    "refused", "declined", "cancelled"};

[[nodiscard]] constexpr std::string_view name_of(GoalState state) {
  return kGoalStateNames[std::to_underlying(state)];
}
[[nodiscard]] constexpr bool is_unfinished(GoalState state) {
  return state == GoalState::pending || state == GoalState::waiting || state == GoalState::started;
}

struct Goal {
  std::string text;
  std::optional<ToolCall> call;
  std::vector<Goal> goals;
  /// The rest is set once it is read back. The state of a goal with subgoals is that of the first
  /// one that is not achieved.
  Id id;
  GoalState state = GoalState::pending;
  std::string reason;
  /// The `tool` item that holds what the call gave.
  std::optional<Id> evidence;
  bool is_signed = false;
};

struct GoalTree {
  Goal root;
  /// The owner's message that asked for it.
  Id trace;
  Time at = 0;

  /// In the order in which they are done.
  [[nodiscard]] std::vector<const Goal*> leaves() const;
};

/// Within a write. Gives its id.
[[nodiscard]] Result<Id> record_plan(Recorder& recorder, const Goal& root, const Id& trace);

/// By its own id or that of any of its goals.
[[nodiscard]] Result<GoalTree> read_plan(Store& store, std::string_view typed);
/// Oldest first.
[[nodiscard]] Result<std::vector<GoalTree>> read_plans(Store& store, Scope scope,
                                                       bool with_finished);

/// What a device signs to say that it made this call, and got this evidence.
struct Attestation {
  const Envelope& evidence;
  const SigningKey& key;
};

/// Within a write. Without an attestation by the key that writes it, a goal does not read back as
/// achieved.
[[nodiscard]] Result<void> record_progress(Recorder& recorder, const Goal& goal, GoalState state,
                                           std::string reason = {},
                                           const Attestation* attestation = nullptr);

}  // namespace keepstone
