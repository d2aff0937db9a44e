#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assistant/boundary.h"
#include "assistant/relationship.h"

namespace keepstone {

/// What came of running a tool.
struct Deed {
  bool has_worked = true;
  /// A sentence for the owner, written by the tool and never by a model.
  std::string account;
  /// The evidence: what was read, printed or written.
  std::string output;
  /// The items whose words the output holds.
  std::vector<Id> rests_on;
  /// To be stored together with the evidence.
  std::optional<Bond> commitment;
};

/// `permit` must allow it. `request` is the owner's message that asked. An error means that nothing
/// shows it to have worked.
[[nodiscard]] Result<Deed> use_tool(const Assistant& assistant, const ToolCall& call,
                                    const Permit& permit, const Item& request);

/// With notify-send, or on macOS osascript.
[[nodiscard]] Result<void> notify_desktop(std::string_view text);

}  // namespace keepstone
