#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "base/scope.h"
#include "recall/query.h"

namespace keepstone {

/// A query with one of an entity's names in place of another.
struct Rewording {
  std::string name;
  Query query;
  /// The entity's facts that are filed under `name`.
  std::unordered_set<Position> facts;
};

/// A few at most, and none unless the query names an entity that has other names. Within a
/// transaction.
[[nodiscard]] Result<std::vector<Rewording>> rewordings_of(Store& store, Scope scope,
                                                           const Query& query);

}  // namespace keepstone
