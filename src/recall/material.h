#pragma once

#include <optional>
#include <vector>

#include "recall/quotation.h"
#include "recall/recall.h"

namespace keepstone {

/// A matching turn or document, and the turns on each side of it.
struct Episode {
  Item item;
  Extract extract;
  std::optional<Item> before;
  std::optional<Item> after;
};

/// All that a context could hold. Each list has the most wanted first.
struct Material {
  Mode mode = Mode::hybrid;
  /// The critical and important facts, whatever the query.
  std::vector<Item> profile;
  std::vector<Item> procedures;
  /// Facts and pages.
  std::vector<Item> knowledge;
  std::vector<Episode> episodes;

  [[nodiscard]] bool is_empty() const {
    return procedures.empty() && knowledge.empty() && episodes.empty();
  }
};

/// What bears on the query, and what is up to `link_depth` citations away from that. It is empty,
/// the profile too, when nothing does. Never gives a replaced or deprecated fact.
[[nodiscard]] Result<Material> gather_material(Mind& mind, Scope scope, const Inquiry& inquiry,
                                               Wish wish, int link_depth, Task& task);

}  // namespace keepstone
