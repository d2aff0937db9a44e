#pragma once

#include <optional>
#include <vector>

#include "wiki/fate.h"
#include "wiki/upkeep.h"

// A model's sentence at the head of a page. Within a transaction.

namespace keepstone {

struct StandingSummary {
  Id id;
  std::string text;
  std::string model;
  std::vector<Id> facts;
};

/// Nothing unless every fact that it rests on is current, and one that `facts` may see.
[[nodiscard]] Result<std::optional<StandingSummary>> read_summary(Store& store,
                                                                  const PageFacts& facts,
                                                                  const Id& id);

/// Stores nothing if one of its facts has changed or gone since the model was asked.
[[nodiscard]] Result<std::optional<Id>> record_summary(Recorder& recorder, const PageFacts& facts,
                                                       const Summary& summary,
                                                       std::string_view run);

}  // namespace keepstone
