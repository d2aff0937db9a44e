#include "facts/graph.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

#include "memory/succession.h"

namespace keepstone {
namespace {

/// Counts facts towards the entities that they name.
class Census {
 public:
  Census(Store& store, const Entities& entities) : store_(store), entities_(entities) {}

  void count(const Item& fact) {
    std::vector<Mention> mentions = annotation_of(fact.body).mentions;
    const std::string_view speaker = speaker_of(fact.body);
    if (!speaker.empty()) mentions.push_back({std::string(speaker), EntitySort::person});
    std::set<Tag> counted;
    for (const Mention& mention : mentions) {
      std::string name = entities_.resolve(mention.name, fact.id());
      const Tag tag = name_tag(store_, name);
      Node& node = nodes_.try_emplace(tag, Node{std::move(name)}).first->second;
      node.is_speaker = node.is_speaker || mention.name == speaker;
      if (node.sort == EntitySort::thing || mention.name == speaker) node.sort = mention.sort;
      if (counted.insert(tag).second) ++node.facts;
    }
  }

  [[nodiscard]] std::vector<Node> nodes() const {
    auto all = nodes_ | std::views::values | std::ranges::to<std::vector>();
    std::ranges::sort(all, {}, [](const Node& node) {
      return std::pair(-node.facts, std::string_view(node.name));
    });
    return all;
  }

 private:
  Store& store_;
  const Entities& entities_;
  std::map<Tag, Node> nodes_;
};

/// Takes back the end of a fact if that was not yet known.
Result<void> rewind(Store& store, Item& fact, Time known_at) {
  std::vector<Position> enders = TRY(successors_of(store, fact.envelope));
  if (std::ranges::contains(fact.envelope.refs, RefType::restates, &Ref::type)) return {};
  for (const Position ender : enders) {
    if (TRY(store.log.read_envelope(ender)).recorded_at <= known_at) return {};
  }
  if (fact.row.status == Status::superseded) fact.row.status = Status::current;
  fact.row.valid_to.reset();
  return {};
}

bool answers(const Item& fact, const GraphQuestion& question) {
  if (question.known_at && fact.envelope.recorded_at > *question.known_at) return false;
  const Time start = fact.body.occurred_at.value_or(fact.envelope.recorded_at);
  if (question.as_of)
    return start <= *question.as_of && (!fact.row.valid_to || fact.row.valid_to > question.as_of);
  return fact.row.status != Status::superseded || (question.with_past && fact.row.valid_to > start);
}

Result<std::vector<Item>> facts_of_owner(Store& store, Scope scope, std::string_view owner_name,
                                         Task& task) {
  const Items items(store, scope);
  std::vector<Item> facts = TRY(items.load_all(TRY(items.list({.kind = Kind::fact})), task));
  std::erase_if(facts, [&](const Item& fact) {
    return !speaker_of(fact.body).empty() &&
           fold_case(speaker_of(fact.body)) != fold_case(owner_name);
  });
  return facts;
}

}  // namespace

Result<std::vector<Node>> list_nodes(Store& store, Scope scope, Task& task) {
  const Entities entities = TRY(Entities::load(store, scope));
  const Items items(store, scope);
  Census census(store, entities);
  for (const ItemRow& row : TRY(items.list({.kind = Kind::fact}))) {
    TRY(task.keep_going());
    if (const auto fact = TRY(items.load_if_whole(row, task))) census.count(*fact);
  }
  return census.nodes();
}

Result<Neighbourhood> neighbourhood_of(Store& store, Scope scope, const GraphQuestion& question,
                                       Task& task) {
  const Entities entities = TRY(Entities::load(store, scope));
  const auto is_same = [&](std::string_view a, std::string_view b) {
    return name_tag(store, a) == name_tag(store, b);
  };
  const std::string owner(question.owner_name.empty() ? kOwnerNode : question.owner_name);
  const bool is_owner = is_same(question.name, kOwnerNode) || is_same(question.name, owner);
  std::vector<Item> facts = TRY(is_owner ? facts_of_owner(store, scope, owner, task)
                                         : entities.facts_about(question.name, task));
  if (facts.empty()) {
    return fail(Errc::not_found,
                "No fact names that. `keepstone graph` lists the entities, and `keepstone "
                "consolidate` finds more.");
  }
  const std::string name = is_owner ? owner : entities.resolve(question.name);
  Neighbourhood found{{name, EntitySort::person, std::ssize(facts)}};
  Census everything(store, entities);
  Census chosen(store, entities);
  for (Item& fact : facts) {
    everything.count(fact);
    if (question.known_at) TRY(rewind(store, fact, *question.known_at));
    if (!answers(fact, question)) continue;
    chosen.count(fact);
    for (Edge& edge : annotation_of(fact.body).edges) {
      for (std::string* end : {&edge.from, &edge.to})
        *end = end->empty() ? owner : entities.resolve(*end, fact.id());
      if (is_same(edge.from, name) || is_same(edge.to, name))
        found.edges.emplace_back(std::move(edge), found.facts.size());
    }
    found.facts.push_back(std::move(fact));
  }
  for (Node& node : everything.nodes()) {
    if (!is_owner && is_same(node.name, name)) found.node = std::move(node);
  }
  found.neighbours = chosen.nodes();
  std::erase_if(found.neighbours, [&](const Node& node) { return is_same(node.name, name); });
  found.aliases = entities.names_of(name);
  std::erase_if(found.aliases, [&](const std::string& alias) {
    return is_same(alias, name) || !is_same(entities.resolve(alias), name);
  });
  return found;
}

}  // namespace keepstone
