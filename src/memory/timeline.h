#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/periods.h"
#include "memory/items.h"

// When things were said. Both functions work within a transaction, leave out old versions, and
// leave out facts, procedures and pages unless the filter names that kind.

namespace keepstone {

/// Counts of items by a name, which is empty for those that have none.
using NamedCounts = std::map<std::string, std::int64_t>;

struct Activity {
  /// By source, for each of the owner's days that has anything.
  std::map<Day, NamedCounts> days;
  /// These count undated items too.
  NamedCounts sources;
  NamedCounts projects;
  std::int64_t undated = 0;
  std::int64_t total = 0;
};

[[nodiscard]] Result<Activity> activity_of(Store& store, Scope scope, Filter filter, Task& task);

/// The items of one conversation that pass a filter, or one item that is in none.
struct ConversationPart {
  /// As `Items::list` orders them.
  Position first = 0;
  std::int64_t items = 0;
  /// Absent if none is dated.
  std::optional<Time> first_at;
  std::optional<Time> last_at;
};

/// The latest first. One with no date is placed by when it was stored.
[[nodiscard]] Result<std::vector<ConversationPart>> conversations_of(Store& store, Scope scope,
                                                                     Filter filter);

}  // namespace keepstone
