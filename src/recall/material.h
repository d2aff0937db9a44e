#pragma once

#include <functional>
#include <map>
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
  /// The current one, if it is known.
  std::string project;
  /// The critical and important facts, whatever the query.
  std::vector<Item> profile;
  std::vector<Item> procedures;
  /// Facts and pages.
  std::vector<Item> knowledge;
  std::vector<Episode> episodes;
  /// For those of the above that have any.
  std::map<Id, Remarks> remarks;
  /// The part of each page that matched.
  std::map<Id, Extract> extracts;

  /// Takes turns with another mind's material, and labels that with `its_mind`.
  void merge(Material other, const std::string& its_mind);

  [[nodiscard]] bool is_empty() const {
    return procedures.empty() && knowledge.empty() && episodes.empty();
  }
};

struct Reach {
  /// How many citations to follow from a match.
  int link_depth = 1;
  bool always_with_profile = false;
  /// Leaves out what the model has before it already.
  std::function<bool(const Item&)> is_known;
};

/// What bears on the query, what that cites or is cited by, and what has replaced or contests any
/// of it. When nothing does it is empty, and so is the profile unless that is always wanted. Never
/// gives a replaced or deprecated fact.
[[nodiscard]] Result<Material> gather_material(Mind& mind, Scope scope, const Inquiry& inquiry,
                                               Wish wish, const Reach& reach, Task& task);

/// For the start of a session: the profile, the newest facts, and where the project was left.
[[nodiscard]] Result<Material> gather_newest(Mind& mind, Scope scope, const std::string& project,
                                             const Reach& reach, Task& task);

}  // namespace keepstone
