#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assistant/assistant.h"
#include "assistant/plans.h"

namespace keepstone {

inline constexpr std::string_view kAbilities =
    "I can answer from your memory, remember a fact, set a reminder, read files and git history in "
    "folders that you "
    "grant, write a report, show a notification, and run a command that you approve.";

/// The evidence of a tool that gave nothing.
inline constexpr std::string_view kNoOutput = "(no output)";

/// What the owner is told of one step. Code writes it, from what happened.
struct Account {
  std::string text;
  /// Its evidence, if it ran.
  std::optional<Item> evidence;
  std::optional<ToolName> tool;

  /// With its citation, and if `with_output` the start of what was read or printed.
  [[nodiscard]] std::string in_words(bool with_output) const;
};

/// Works through a plan until it ends or needs the owner's yes. A step that fails cancels those
/// after it. One that was cut off by a crash runs again; a command then needs a new yes.
[[nodiscard]] Result<std::vector<Account>> carry_out(const Assistant& assistant, const Id& plan);

enum class PlanOrder : std::uint8_t { approve, decline, resume, cancel };

struct PlanUpdate {
  GoalTree plan;
  std::string text;
};

/// The owner's word on a plan, which also goes into the conversation. `typed` names the plan or a
/// goal of it; a yes must name the very goal that waits.
[[nodiscard]] Result<PlanUpdate> direct_plan(const Assistant& assistant, PlanOrder order,
                                             std::string_view typed);

}  // namespace keepstone
