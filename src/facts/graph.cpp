#include "facts/graph.h"

#include <algorithm>
#include <set>

#include "memory/shared_caches.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

Result<std::vector<Node>> census_of(Store& store, Scope scope, const Entities& entities,
                                    FactSketches& sketches, Task& task) {
  Census census(store, entities);
  for (const SketchedFact& fact : TRY(sketches.all(store, scope, task))) census.count(*fact.sketch);
  return census.nodes();
}

/// As `name_tag` compares names.
std::string comparable_name(std::string_view name) {
  return collapse_space(straighten_punctuation(fold_accents(name)));
}

/// Takes back the end of a fact if that was not yet known.
Result<void> rewind(Store& store, ItemRow& fact, Time known_at) {
  if (fact.status != Status::superseded) return {};
  const Envelope envelope = TRY(store.log.read_envelope(fact.position));
  if (std::ranges::contains(envelope.refs, RefType::restates, &Ref::type)) return {};
  for (const Position ender : TRY(successors_of(store, envelope))) {
    if (TRY(store.log.read_envelope(ender)).recorded_at <= known_at) return {};
  }
  fact.status = Status::current;
  fact.valid_to.reset();
  return {};
}

bool answers(const SketchedFact& fact, const GraphQuestion& question) {
  const ItemRow& row = fact.row;
  if (question.known_at && fact.sketch->recorded_at > *question.known_at) return false;
  if (question.as_of)
    return fact.sketch->start <= *question.as_of &&
           (!row.valid_to || row.valid_to > question.as_of);
  return question.with_past ? fact.was_ever_true() : row.status != Status::superseded;
}

Result<std::vector<SketchedFact>> facts_of_owner(Mind& mind, Scope scope,
                                                 std::string_view owner_name, Task& task) {
  std::vector<SketchedFact> facts = TRY(mind.caches().sketches.all(mind.store(), scope, task));
  const std::string owner = fold_case(owner_name);
  std::erase_if(facts, [&](const SketchedFact& fact) {
    return !fact.sketch->speaker.empty() && fold_case(fact.sketch->speaker) != owner;
  });
  return facts;
}

/// What `Entities::facts_about` gives, without reading each fact again.
Result<std::vector<SketchedFact>> facts_of_entity(Mind& mind, Scope scope, const Entities& entities,
                                                  std::string_view name, Task& task) {
  Store& store = mind.store();
  std::vector<ItemRow> rows;
  for (const std::string& alias : entities.names_of(name)) {
    for (const Naming naming : {Naming::mention, Naming::speaker})
      rows.append_range(TRY(bearing(store, scope, name_tag(store, alias), naming)));
  }
  std::ranges::sort(rows, {}, &ItemRow::position);
  rows.erase(std::ranges::unique(rows, {}, &ItemRow::position).begin(), rows.end());
  std::vector<SketchedFact> facts = TRY(mind.caches().sketches.of(rows, Items(store, scope), task));
  Census census(store, entities);
  const std::size_t wanted = census.number_of(name);
  std::erase_if(facts, [&](const SketchedFact& fact) {
    return !std::ranges::contains(census.count(*fact.sketch), wanted);
  });
  return facts;
}

}  // namespace

Result<std::vector<Node>> list_nodes(Store& store, Scope scope, Task& task) {
  FactSketches sketches;
  return census_of(store, scope, TRY(Entities::load(store, scope)), sketches, task);
}

Result<std::vector<Node>> nodes_matching(Mind& mind, Scope scope, std::string_view text,
                                         Task& task) {
  Store& store = mind.store();
  const Entities entities = TRY(Entities::load(store, scope));
  std::vector<Node> nodes = TRY(census_of(store, scope, entities, mind.caches().sketches, task));
  const std::string wanted = comparable_name(text);
  if (wanted.empty()) return nodes;
  std::set<std::string> chiefs;
  for (const std::string& alias : entities.joined_names()) {
    if (comparable_name(alias).contains(wanted))
      chiefs.insert(comparable_name(entities.resolve(alias)));
  }
  std::erase_if(nodes, [&](const Node& node) {
    const std::string name = comparable_name(node.name);
    return !name.contains(wanted) && !chiefs.contains(name);
  });
  return nodes;
}

std::vector<std::string> aliases_of(const Store& store, const Entities& entities,
                                    std::string_view chief) {
  const Tag tag = name_tag(store, chief);
  std::vector<std::string> aliases = entities.names_of(chief);
  std::erase_if(aliases, [&](const std::string& alias) {
    return name_tag(store, alias) == tag || name_tag(store, entities.resolve(alias)) != tag;
  });
  return aliases;
}

std::unexpected<Error> no_such_entity() {
  return fail(Errc::not_found,
              "No fact names that. `keepstone graph` lists the entities, and `keepstone "
              "consolidate` finds more.");
}

Result<Neighbourhood> neighbourhood_of(Mind& mind, Scope scope, const GraphQuestion& question,
                                       Task& task) {
  Store& store = mind.store();
  const Entities entities = TRY(Entities::load(store, scope));
  const auto is_same = [&](std::string_view a, std::string_view b) {
    return name_tag(store, a) == name_tag(store, b);
  };
  const std::string owner(question.owner_name.empty() ? kOwnerNode : question.owner_name);
  const bool is_owner = is_same(question.name, kOwnerNode) || is_same(question.name, owner);
  std::vector<SketchedFact> facts =
      TRY(is_owner ? facts_of_owner(mind, scope, owner, task)
                   : facts_of_entity(mind, scope, entities, question.name, task));
  if (facts.empty()) return no_such_entity();
  const std::string name = is_owner ? owner : entities.resolve(question.name);
  Neighbourhood found{{name, EntitySort::person, std::ssize(facts)}};
  Census everything(store, entities);
  Census chosen(store, entities);
  Census ends(store, entities);
  ends.include_owner(owner);
  const std::size_t centre = ends.number_of(name);
  for (SketchedFact& fact : facts) {
    const FactSketch& sketch = *fact.sketch;
    everything.count(sketch);
    if (question.known_at) TRY(rewind(store, fact.row, *question.known_at));
    if (!answers(fact, question)) continue;
    chosen.count(sketch);
    for (const Edge& edge : sketch.edges) {
      const std::size_t from = ends.number_of(edge.from, sketch.id);
      const std::size_t to = ends.number_of(edge.to, sketch.id);
      if (from != centre && to != centre) continue;
      found.edges.emplace_back(
          Edge{ends.by_number()[from].name, edge.relation, ends.by_number()[to].name},
          found.facts.size());
    }
    found.facts.push_back(fact.row);
  }
  for (Node& node : everything.nodes()) {
    if (!is_owner && is_same(node.name, name)) found.node = std::move(node);
  }
  found.neighbours = chosen.nodes();
  std::erase_if(found.neighbours, [&](const Node& node) { return is_same(node.name, name); });
  found.aliases = aliases_of(store, entities, name);
  return found;
}

}  // namespace keepstone
