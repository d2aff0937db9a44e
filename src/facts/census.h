#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/text_map.h"
#include "memory/entities.h"
#include "memory/fact_sketches.h"

namespace keepstone {

struct Node {
  std::string name;
  EntitySort sort = EntitySort::thing;
  /// How many facts name it, replaced ones too.
  std::int64_t facts = 0;
  bool is_speaker = false;
};

/// Counts facts towards the entities that they name, and numbers the entities from zero.
class Census {
 public:
  Census(Store& store, const Entities& entities) : store_(&store), entities_(&entities) {}

  /// Gives the owner the first number, and the facts that have no speaker. Call it before `count`.
  void include_owner(std::string_view name);

  /// The numbers of the entities in the fact, each once. Valid until the next call.
  const std::vector<std::size_t>& count(const FactSketch& fact);

  /// The entity that `name` means in this fact. Empty is the owner. Its count may be zero.
  [[nodiscard]] std::size_t number_of(std::string_view name, const Id& fact = {});

  [[nodiscard]] const std::vector<Node>& by_number() const { return nodes_; }
  /// Those that some fact names, the most mentioned first.
  [[nodiscard]] std::vector<Node> nodes() const;

  static constexpr std::size_t kOwner = 0;

 private:
  std::size_t number_of_chief(std::string name);

  Store* store_;
  const Entities* entities_;
  bool has_owner_ = false;
  std::vector<Node> nodes_;
  std::unordered_map<Tag, std::size_t> by_tag_;
  /// Resolving a name takes keyed hashes, and most names repeat.
  TextMap<std::size_t> by_spelling_;
  std::vector<std::size_t> in_fact_;
};

}  // namespace keepstone
