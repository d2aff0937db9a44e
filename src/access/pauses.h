#pragma once

#include <optional>
#include <vector>

#include "access/registry.h"
#include "harvest/gap.h"

namespace keepstone {

/// The times for which the owner turned recording off.
struct Pauses {
  std::vector<Gap> gaps;
  /// Set while it is off.
  std::optional<Time> since;

  [[nodiscard]] static Result<Pauses> load(Registry& registry);
};

/// Keeps what agents' logs hold of a project or folder, up to now, out of every mind.
[[nodiscard]] Result<void> disown_past(Registry& registry, const std::string& place);

/// False if it was that way already.
[[nodiscard]] Result<bool> set_paused(Registry& registry, bool is_paused);

}  // namespace keepstone
