#pragma once

#include <cstdint>

#include "consolidate/consolidate.h"

namespace keepstone {

/// From a sample of what is unread, with no model loaded.
struct Estimate {
  std::int64_t episodes = 0;
  double seconds = 0;
  Spending spending;
};

[[nodiscard]] Result<Estimate> estimate_consolidation(Mind& mind, const ConsolidationWork& work,
                                                      Task& task);

}  // namespace keepstone
