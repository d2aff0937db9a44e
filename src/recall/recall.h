#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "recall/inquiry.h"
#include "recall/relevance.h"
#include "recall/remarks.h"

namespace keepstone {

/// What is wanted of a search.
struct Wish {
  std::size_t count = 10;
  Filter filter;
  Profile profile = Profile::balanced;
  /// Ranks higher, but is no filter.
  std::string preferred_project;
  Bar bar = Bar::asked;
  /// Reads the best candidates again. If it cannot be used, that is a notice.
  RerankingModel* reranker = nullptr;
  /// Whether names and links may lead on to items that do not match by themselves.
  bool walks_the_graph = true;
};

struct Hit {
  Item item;
  /// `signals`, weighed by the profile.
  float score = 0;
  Signals signals;
  Closeness closeness;
  /// The part of the item's text that matched best, and the query's words within it.
  ByteRange passage;
  std::vector<ByteRange> matches;
  Remarks remarks;
};

struct Answer {
  Mode mode = Mode::hybrid;
  /// Best first, one for each item.
  std::vector<Hit> hits;
  Relevance relevance = Relevance::none;
  /// There were candidates, but none cleared the bar.
  bool found_only_noise = false;

  /// Adds another mind's hits, and keeps the first `count`. A score ranks only within its own mind,
  /// so each mind's order is kept and the hit that is closer to the query goes first.
  void merge(Answer other, std::size_t count);
};

[[nodiscard]] Result<Answer> recall(Mind& mind, Scope scope, const Inquiry& inquiry,
                                    const Wish& wish, Task& task);

}  // namespace keepstone
