#pragma once

#include <vector>

#include "memory/item.h"
#include "memory/traits.h"

namespace keepstone {

/// What the views keep of an item's text, with an entry in each list for each passage. It depends
/// on the body alone, so it can be made before the writers' lock is taken.
struct Analysis {
  /// In rising order, with one for each occurrence.
  std::vector<std::vector<Tag>> terms;
  std::vector<Traits> traits;
};

[[nodiscard]] Analysis analyse(Analyzer& analyzer, Kind kind, const Body& body);

}  // namespace keepstone
