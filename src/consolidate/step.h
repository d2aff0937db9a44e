#pragma once

#include <span>

#include "consolidate/distiller.h"

namespace keepstone {

struct StoredStep {
  /// As it was recorded.
  RunRecord record;
  std::int64_t updated = 0;
  std::int64_t contested = 0;
  /// Of the facts written.
  std::optional<PassageRange> passages;
};

/// Compares the new facts with those known, then commits them, the rejections, the model calls and
/// the step's record together. An episode that was erased or hidden meanwhile leaves nothing, and
/// stays unread. `record` has the run's names and what was spent.
[[nodiscard]] Result<StoredStep> store_step(Mind& mind, std::vector<Distillate> distillates,
                                            RunRecord record, const Judges& judges, Task& task);

/// The class that something must have if it rests on these. Nothing if any is gone or hidden.
[[nodiscard]] Result<std::optional<Privacy>> class_of_sources(Store& store,
                                                              std::span<const Id> sources);

}  // namespace keepstone
