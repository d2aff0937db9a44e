#pragma once

#include <optional>
#include <string_view>

#include "memory/mind.h"
#include "recall/candidates.h"
#include "recall/mode.h"

namespace keepstone {

inline constexpr std::size_t kLongestQuery = 100'000;

/// A query made ready to search with, any number of times.
struct Inquiry {
  Query query;
  std::optional<Meaning> meaning;
  Mode mode = Mode::keyword;
};

/// With no `model`, or one that cannot be used, the search will be by keyword; the second is a
/// notice. The model runs outside any transaction, and is not loaded for a mind that has no
/// vectors. A query is only ever words: no character in it is an operator.
[[nodiscard]] Result<Inquiry> inquire(Mind& mind, std::string_view text, Time now,
                                      EmbeddingModel* model, Task& task,
                                      std::size_t most_embedded = kLongestQuery);

/// `text`, or if that is longer than `most` bytes its start and its end, where a long prompt asks.
[[nodiscard]] std::string abridged(std::string_view text, std::size_t most);

}  // namespace keepstone
