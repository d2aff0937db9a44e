#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "memory/mind.h"
#include "memory/selection.h"

namespace keepstone {

struct Exported {
  std::int64_t events = 0;
  std::int64_t items = 0;
  std::int64_t restricted = 0;
  std::int64_t files = 0;
  std::int64_t bytes = 0;
};

/// Writes the whole mind, or only the items of `part`, to a new or empty folder. The manifest comes
/// last, and a failure leaves nothing.
[[nodiscard]] Result<Exported> export_mind(Mind& mind, const Path& root,
                                           const std::optional<Selection>& part,
                                           const std::string& owner_name, Task& task);

}  // namespace keepstone
