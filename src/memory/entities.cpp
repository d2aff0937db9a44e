#include "memory/entities.h"

#include <algorithm>
#include <set>

#include "memory/annotation.h"
#include "memory/backlog.h"
#include "memory/item_row.h"

namespace keepstone {
namespace {

constexpr std::string_view kAction = "action";

}  // namespace

Tag name_tag(const Store& store, std::string_view name) {
  return store.tag("name " + collapse_space(straighten_punctuation(fold_accents(name))));
}

Result<std::vector<ItemRow>> bearing(Store& store, Scope scope, Tag name, Naming naming,
                                     std::int64_t limit) {
  static const std::string sql =
      fmt("SELECT {} FROM names CROSS JOIN items USING (position) WHERE name = ? AND naming = ?"
          " AND privacy >= ? AND flagged <= ? ORDER BY position DESC LIMIT ?",
          kRowColumns);
  Rows rows = TRY(
      store.db.query(sql, {name, std::to_underlying(naming), std::to_underlying(scope.strictest()),
                           scope.sees_flagged(), limit}));
  std::vector<ItemRow> found;
  while (TRY(rows.next())) found.push_back(TRY(item_row_in(rows)));
  return found;
}

Result<bool> is_borne(Store& store, Scope scope, std::string_view name) {
  return TRY(store.db.integer("SELECT 1 FROM names CROSS JOIN items USING (position) WHERE name = ?"
                              " AND privacy >= ? AND flagged <= ? LIMIT 1",
                              {name_tag(store, name), std::to_underlying(scope.strictest()),
                               scope.sees_flagged()}))
      .has_value();
}

std::optional<EntityChange> change_in(const Event& event) {
  if (!event.body) return std::nullopt;
  const auto& names = EntityChange::kActionNames;
  const auto* action = std::ranges::find(names, event.body->field(kAction));
  if (action == names.end()) return std::nullopt;
  return EntityChange{static_cast<EntityChange::Action>(action - names.begin()),
                      std::string(event.body->field(field::kText)),
                      std::string(event.body->field(field::kTitle)),
                      event.envelope.targets(RefType::shows),
                      event.body->interpretation == Interpretation::inferred};
}

Result<void> record_entity_change(Recorder& recorder, const EntityChange& change) {
  Draft draft{.type = kEntityEvent};
  draft.body.interpretation =
      change.is_inferred ? Interpretation::inferred : Interpretation::user_confirmed;
  draft.body.set(kAction,
                 std::string(EntityChange::kActionNames[std::to_underlying(change.action)]));
  draft.body.set(field::kText, change.name);
  draft.body.set(field::kTitle, change.other);
  for (const Id& fact : change.facts) draft.refs.push_back({RefType::shows, fact});
  TRY(recorder.record(std::move(draft)));
  return {};
}

Result<Entities> Entities::load(Store& store, Scope scope) {
  Entities entities(store, scope);
  // A name that only hidden items bear must not come out as another's alias.
  const auto is_known = [&](std::string_view name) -> Result<bool> {
    const Tag tag = name_tag(store, name);
    if (std::ranges::contains(entities.ruled_on_, tag)) return true;
    return is_borne(store, scope, name);
  };
  for (const Position position : TRY(records_of(store, kEntityEvent))) {
    const auto change = change_in(store.log.read(position).value_or(Event{}));
    if (!change || !TRY(is_known(change->name))) continue;
    if (change->action == EntityChange::Action::merge && !TRY(is_known(change->other))) continue;
    entities.apply(*change);
  }
  return entities;
}

void Entities::apply(const EntityChange& change) {
  const Tag name = name_tag(*store_, change.name);
  if (change.is_inferred && is_ruled_on(change.name)) return;
  if (!change.is_inferred)
    ruled_on_.insert(ruled_on_.end(), {name, name_tag(*store_, change.other)});
  if (change.action == EntityChange::Action::split) {
    if (change.facts.empty()) aliases_.erase(name);
    split_facts_.insert_range(change.facts);
    for (const std::string& alias : names_of(change.name)) {
      for (const Id& fact : change.facts)
        set_apart_[{name_tag(*store_, alias), fact}] = {alias, change.other};
    }
    return;
  }
  const std::string from = resolve(change.name);
  const Tag former = name_tag(*store_, from);
  const std::string into =
      change.action == EntityChange::Action::merge ? resolve(change.other) : change.other;
  const Tag chief = name_tag(*store_, into);
  for (auto& [tag, alias] : aliases_) {
    if (alias.chief_tag == former) alias = {alias.name, into, chief};
  }
  aliases_[former] = {from, into, chief};
  aliases_[chief] = {into, into, chief};
}

std::string Entities::resolve(std::string_view name) const {
  const auto alias = aliases_.empty() ? aliases_.end() : aliases_.find(name_tag(*store_, name));
  return alias == aliases_.end() ? std::string(name) : alias->second.chief;
}

std::string Entities::resolve(std::string_view name, const Id& fact) const {
  const auto apart =
      sets_apart(fact) ? set_apart_.find({name_tag(*store_, name), fact}) : set_apart_.end();
  return resolve(apart == set_apart_.end() ? name : apart->second.chief);
}

std::vector<std::string> Entities::names_of(std::string_view name) const {
  std::vector<std::string> names = {resolve(name)};
  const Tag chief = name_tag(*store_, names.front());
  std::set<Tag> seen = {chief};
  const auto consider = [&](const Alias& alias) {
    if (name_tag(*store_, resolve(alias.chief)) == chief &&
        seen.insert(name_tag(*store_, alias.name)).second)
      names.push_back(alias.name);
  };
  for (const auto& [tag, alias] : aliases_) {
    if (alias.chief_tag == chief) consider(alias);
  }
  for (const auto& [key, alias] : set_apart_) consider(alias);
  return names;
}

std::vector<std::string> Entities::joined_names() const {
  std::vector<std::string> names;
  names.reserve(aliases_.size());
  for (const auto& [tag, alias] : aliases_) names.push_back(alias.name);
  return names;
}

bool Entities::is_ruled_on(std::string_view name) const {
  return std::ranges::contains(ruled_on_, name_tag(*store_, name));
}

Result<std::vector<Item>> Entities::facts_about(std::string_view name, Task& task,
                                                std::int64_t limit) const {
  const Tag chief = name_tag(*store_, resolve(name));
  const Items items(*store_, scope_);
  std::vector<Item> facts;
  std::set<Position> taken;
  for (const std::string& alias : names_of(name)) {
    for (const Naming naming : {Naming::mention, Naming::speaker}) {
      const std::vector<ItemRow> rows =
          TRY(bearing(*store_, scope_, name_tag(*store_, alias), naming, limit));
      for (Item& fact : TRY(items.load_all(rows, task))) {
        if (name_tag(*store_, resolve(alias, fact.id())) == chief &&
            taken.insert(fact.row.position).second)
          facts.push_back(std::move(fact));
      }
    }
  }
  std::ranges::sort(facts, {}, [](const Item& fact) {
    return std::pair(fact.body.occurred_at.value_or(fact.envelope.recorded_at), fact.row.position);
  });
  return facts;
}

}  // namespace keepstone
