#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace keepstone {

struct Due {
  /// Absent if the words name no time.
  std::optional<Time> at;
  /// The text without those words.
  std::string rest;
  /// They name one that does not exist, such as 31 February or 25:00.
  bool is_impossible = false;
  /// They ask for "every Monday" or the like, and so give no one time.
  bool repeats = false;
};

/// Reads "in 2 hours", "tomorrow at 9", "on Friday evening" and "at 17:30" as the next such time on
/// the owner's clock. A day with no hour means 9:00. Only the start of the text is read, or failing
/// that its end, so "to book the night bus" keeps its words.
[[nodiscard]] Due due_in(std::string_view written, Time now);

}  // namespace keepstone
