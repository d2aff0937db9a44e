#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "facts/census.h"

// The graph as a scope sees it. Within a transaction.

namespace keepstone {

/// The owner's node.
inline constexpr std::string_view kOwnerNode = "me";

/// The most mentioned first.
[[nodiscard]] Result<std::vector<Node>> list_nodes(Store& store, Scope scope, Task& task);
/// The same, kept to those with a name or alias that holds the text, whatever the case or accents.
[[nodiscard]] Result<std::vector<Node>> nodes_matching(Mind& mind, Scope scope,
                                                       std::string_view text, Task& task);

/// The names that stand for an entity in every fact, beside its chief one.
[[nodiscard]] std::vector<std::string> aliases_of(const Store& store, const Entities& entities,
                                                  std::string_view chief);

[[nodiscard]] std::unexpected<Error> no_such_entity();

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
  /// Oldest first, with the status that they had at `known_at`.
  std::vector<ItemRow> facts;
  /// Between chief names, each with its place in `facts`.
  std::vector<std::pair<Edge, std::size_t>> edges;
  /// The other entities in those facts.
  std::vector<Node> neighbours;
};

/// Fails with `not_found` if no fact names the entity.
[[nodiscard]] Result<Neighbourhood> neighbourhood_of(Mind& mind, Scope scope,
                                                     const GraphQuestion& question, Task& task);

}  // namespace keepstone
