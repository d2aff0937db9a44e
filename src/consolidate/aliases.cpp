#include "consolidate/aliases.h"

#include <map>

#include "facts/annotate.h"
#include "facts/graph.h"

namespace keepstone {
namespace {

Result<std::vector<EntityChange>> find_aliases(Store& store, Task& task) {
  const Entities entities = TRY(Entities::load(store, Scope::automatic()));
  const std::vector<Node> nodes = TRY(list_nodes(store, Scope::automatic(), task));
  // A name is short only for one that starts as it does.
  const auto start_of = [](const Node& node) { return fold_case(node.name).substr(0, 2); };
  std::map<std::string, std::vector<const Node*>> people;
  for (const Node& node : nodes) {
    if (node.sort == EntitySort::person) people[start_of(node)].push_back(&node);
  }
  std::vector<EntityChange> merges;
  for (const Node& node : nodes) {
    const bool may_be_alias = node.sort == EntitySort::person || node.sort == EntitySort::thing;
    if (!may_be_alias || node.is_speaker || entities.is_ruled_on(node.name)) continue;
    std::vector<const Node*> fuller = people[start_of(node)];
    std::erase_if(fuller, [&](const Node* other) {
      return other == &node || !is_short_for(node.name, other->name);
    });
    // "Dan" and "Daniel" are as often two people, unless Daniel is there to be called Dan.
    if (fuller.size() == 1 &&
        (fuller[0]->is_speaker || fuller[0]->name.starts_with(node.name + " ")))
      merges.push_back({EntityChange::Action::merge, node.name, fuller[0]->name, {}, true});
  }
  return merges;
}

}  // namespace

Result<std::int64_t> infer_aliases(Mind& mind, Task& task) {
  std::vector<EntityChange> merges;
  {
    const Transaction snapshot = TRY(mind.read());
    merges = TRY(find_aliases(mind.store(), task));
  }
  std::int64_t merged = 0;
  if (merges.empty()) return merged;
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    for (const EntityChange& merge : merges) {
      // Either name may have been forgotten since.
      if (!TRY(is_borne(mind.store(), Scope::automatic(), merge.name)) ||
          !TRY(is_borne(mind.store(), Scope::automatic(), merge.other)))
        continue;
      TRY(record_entity_change(recorder, merge));
      ++merged;
    }
    return {};
  }));
  return merged;
}

}  // namespace keepstone
