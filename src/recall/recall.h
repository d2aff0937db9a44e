#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "memory/items.h"
#include "memory/mind.h"
#include "recall/mode.h"

namespace keepstone {

inline constexpr std::size_t kLongestQuery = 100'000;

struct Question {
  std::string query;
  std::size_t count = 10;
  Filter filter;
};

struct Hit {
  Item item;
  double score = 0;
  /// The part of the item's text that matched best, and the query's words within it.
  ByteRange passage;
  std::vector<ByteRange> matches;
};

struct Answer {
  Mode mode = Mode::hybrid;
  /// Best first, one for each item.
  std::vector<Hit> hits;
};

/// Searches by keyword and by meaning, and fuses the two. With no `model`, or one that cannot be
/// used, it searches by keyword; the second is a notice. A query is only ever words: no character
/// in it is an operator.
[[nodiscard]] Result<Answer> recall(Mind& mind, Scope scope, const Question& question,
                                    EmbeddingModel* model, Task& task);

}  // namespace keepstone
