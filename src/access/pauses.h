#pragma once

#include <optional>
#include <vector>

#include "access/registry.h"
#include "base/dates.h"

namespace keepstone {

/// The times for which the owner turned recording off.
struct Pauses {
  std::vector<TimeSpan> spans;
  /// Set while it is off.
  std::optional<Time> since;

  [[nodiscard]] static Result<Pauses> load(Registry& registry);
};

/// False if it was that way already.
[[nodiscard]] Result<bool> set_paused(Registry& registry, bool is_paused);

}  // namespace keepstone
