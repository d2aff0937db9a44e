#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "memory/item.h"

namespace keepstone {

/// The step through the graph that reached an item which the query's own words did not.
struct Via {
  enum class Step : std::uint8_t { alias, entity, link };
  static constexpr std::array<std::string_view, 3> kStepNames = {"alias", "entity", "link"};

  Step step = Step::entity;
  /// The other name, the entity or the link's target. It is remembered text.
  std::string name;
  /// The item that led here. An alias is reached from the query.
  std::optional<Id> from;
};

/// What a reader must know of an item, and that its own text does not say.
struct Remarks {
  std::optional<Via> via;
  /// For a message: the facts distilled from it that have since been changed, and what stands in
  /// their place. The second can be empty, if that was forgotten or is out of scope.
  std::vector<Item> outdated;
  std::vector<Item> replaced_by;
  /// For a contested fact, or a message that one was distilled from: the facts that disagree.
  std::vector<Item> rivals;
  /// The facts distilled from it that matched too, and take no place of their own.
  std::vector<Item> stands_for;
};

}  // namespace keepstone
