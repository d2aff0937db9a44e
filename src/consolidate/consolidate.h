#pragma once

#include <cstdint>
#include <optional>

#include "consolidate/journal.h"
#include "facts/comparison.h"

namespace keepstone {

struct ConsolidationWork {
  const LanguageModels& models;
  Judges judges;
  /// How many episodes to read at most. The newest go first.
  std::optional<std::int64_t> most_episodes;
  /// The full id of the only one to read. Empty for all.
  std::string conversation;
};

[[nodiscard]] Result<std::vector<ItemRow>> episodes_to_read(Mind& mind,
                                                            const ConsolidationWork& work);

struct Consolidated {
  /// The sum of its steps, without their inputs.
  RunRecord record;
  std::int64_t read = 0;
  std::int64_t unread = 0;
  std::int64_t updated = 0;
  std::int64_t contested = 0;
  std::int64_t compacted = 0;
  std::int64_t aliases = 0;
};

/// Reads new episodes into facts, then rewrites the pages that these change. It commits every few
/// seconds and holds no lock while a model runs, so it can be stopped at any point and run again.
/// If the language model is out of reach it writes the pages of what it has, and then fails.
[[nodiscard]] Result<Consolidated> consolidate(Mind& mind, const ConsolidationWork& work,
                                               Task& task);

}  // namespace keepstone
