#pragma once

#include <optional>
#include <string>
#include <vector>

#include "facts/graph.h"

// A part of the graph that is small enough to draw, with its whole past. It rests only on facts
// that were ever true: a corrected fact or a repeat counts towards a node's `facts`, and no more.

namespace keepstone {

struct MapNode {
  Node node;
  /// When its earliest fact began.
  Time since = 0;
  bool is_owner = false;
};

/// One stretch of time in which a relation held without a break.
struct MapEdge {
  Edge edge;
  /// The facts that open and close the stretch. They may be one.
  ItemRow opening;
  ItemRow closing;
};

/// Two entities that come up in the same facts. The speaker, or else the owner, is in a fact.
struct MapLink {
  std::string from;
  std::string to;
  std::int64_t facts = 0;
  Time since = 0;
};

struct GraphMap {
  /// With a centre, that is the first.
  std::vector<MapNode> nodes;
  std::vector<std::string> aliases_of_centre;
  /// Oldest first, and at most `kMostEdges`, shared out evenly among the pairs.
  std::vector<MapEdge> edges;
  /// Each node's `kLinksPerNode` strongest, and all of the centre's.
  std::vector<MapLink> links;
  /// How many entities there are, the owner included.
  std::int64_t total = 0;

  static constexpr std::size_t kOverviewNodes = 40;
  static constexpr std::size_t kNeighbours = 30;
  static constexpr std::size_t kMostEdges = 300;
  static constexpr std::size_t kLinksPerNode = 3;
};

/// The owner and the weightiest entities, or `centre` and its weightiest neighbours. Fails with
/// `not_found` if no fact names the centre. Within a transaction.
[[nodiscard]] Result<GraphMap> map_of(Mind& mind, Scope scope,
                                      const std::optional<std::string>& centre,
                                      std::string_view owner_name, Task& task);

}  // namespace keepstone
