#pragma once

#include <cstdint>
#include <vector>

#include "memory/mind.h"
#include "memory/selection.h"

namespace keepstone {

struct Reclassified {
  /// Those selected whose class changes, with their other versions.
  std::vector<Id> items;
  /// Of those, how many become more open.
  std::int64_t opened = 0;
  /// Others that become stricter, for resting on one of those.
  std::int64_t derived = 0;
  /// Not opened, because something that they rest on stays stricter.
  std::int64_t held = 0;
  /// Others that rest on an opened item, and keep their stricter class.
  std::int64_t left_stricter = 0;
};

/// Gives items a new privacy class, and keeps the rule that nothing is more open than its sources.
[[nodiscard]] Result<Reclassified> classify(Mind& mind, const Selection& selection, Privacy privacy,
                                            bool is_dry_run, Task& task);

}  // namespace keepstone
