#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "memory/annotation.h"
#include "memory/entities.h"

// The graph as a scope sees it. Within a transaction.

namespace keepstone {

/// The owner's node.
inline constexpr std::string_view kOwnerNode = "me";

struct Node {
  std::string name;
  EntitySort sort = EntitySort::thing;
  /// How many facts name it, replaced ones too.
  std::int64_t facts = 0;
  bool is_speaker = false;
};

/// The most mentioned first.
[[nodiscard]] Result<std::vector<Node>> list_nodes(Store& store, Scope scope, Task& task);

struct GraphQuestion {
  std::string name;
  std::string owner_name;
  /// What was true then. Without it, what stands now; or everything, `with_past`.
  std::optional<Time> as_of;
  /// Going only by what had been learned by then.
  std::optional<Time> known_at;
  bool with_past = false;
};

struct Neighbourhood {
  Node node;
  std::vector<std::string> aliases;
  /// Oldest first.
  std::vector<Item> facts;
  /// Between chief names, each with its place in `facts`.
  std::vector<std::pair<Edge, std::size_t>> edges;
  /// The other entities in those facts.
  std::vector<Node> neighbours;
};

/// Fails with `not_found` if no fact names the entity.
[[nodiscard]] Result<Neighbourhood> neighbourhood_of(Store& store, Scope scope,
                                                     const GraphQuestion& question, Task& task);

}  // namespace keepstone
