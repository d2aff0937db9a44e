#pragma once

#include "index/keyword_matches.h"
#include "recall/hits.h"

namespace keepstone {

/// A search that has been made, for judging what it did not find.
struct Search {
  Store& store;
  Scope scope;
  const Query& query;
  const KeywordMatches& keywords;
  /// Null for a search by keyword.
  const Meaning* meaning = nullptr;
};

/// Takes one step from the best hits: to facts about the entities that they mention, and to the
/// pages that they link to. What best answers the rest of the query joins the list, below those
/// hits, in up to a third of its `count` places. Within a transaction.
[[nodiscard]] Result<void> walk_the_graph(const Search& search, std::size_t count, HitList& list);

}  // namespace keepstone
