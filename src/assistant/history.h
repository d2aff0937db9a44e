#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memory/items.h"

namespace keepstone {

/// A turn of the owner's with its answer, as a model is shown them.
struct PastTurn {
  Item question;
  Item answer;
  std::string asked;
  /// Without citations, tool output or unverified claims, so that none is copied.
  std::string answered;
};

/// The last few that fit in `budget` tokens, oldest first. Its start moves only now and then, so
/// that a model's cache of the prompt before stays of use. Within a transaction.
[[nodiscard]] Result<std::vector<PastTurn>> recent_history(Store& store, std::int64_t budget);

}  // namespace keepstone
