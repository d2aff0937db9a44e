#include "facts/history.h"

#include <algorithm>
#include <set>

#include "memory/succession.h"

namespace keepstone {
namespace {

Result<std::set<Position>> reached_from(Store& store, Position start,
                                        std::initializer_list<RefType> along) {
  std::set<Position> reached;
  for (std::vector<Position> waiting = {start}; !waiting.empty();) {
    const Position position = waiting.back();
    waiting.pop_back();
    if (!reached.insert(position).second) continue;
    const Envelope envelope = TRY(store.log.read_envelope(position));
    for (const RefType type : along) waiting.append_range(TRY(joined_by(store, envelope, type)));
  }
  return reached;
}

Result<std::vector<Item>> load(Store& store, Scope scope, const std::set<Position>& positions,
                               Task& task) {
  const Items items(store, scope);
  std::vector<ItemRow> rows;
  for (const Position position : positions) {
    if (const auto row = TRY(items.at(position))) rows.push_back(*row);
  }
  std::vector<Item> facts = TRY(items.load_all(rows, task));
  std::ranges::stable_sort(facts, {}, [](const Item& fact) { return fact.body.occurred_at; });
  return facts;
}

}  // namespace

Result<std::vector<Item>> history_of(Store& store, Scope scope, const Item& fact, Task& task) {
  return load(store, scope,
              TRY(reached_from(
                  store, fact.row.position,
                  {RefType::supersedes, RefType::precedes, RefType::contests, RefType::restates})),
              task);
}

Result<std::vector<Item>> rivals_of(Store& store, Scope scope, const Item& fact, Task& task) {
  std::set<Position> near = TRY(reached_from(store, fact.row.position, {RefType::supersedes}));
  near.insert_range(TRY(joined_by(store, fact.envelope, RefType::contests)));
  near.erase(fact.row.position);
  std::vector<Item> rivals = TRY(load(store, scope, near, task));
  std::erase_if(rivals, [](const Item& other) { return other.row.status == Status::superseded; });
  return rivals;
}

}  // namespace keepstone
