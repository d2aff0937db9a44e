#include "memory/remnants.h"

#include "memory/absence.h"
#include "memory/backlog.h"
#include "memory/entities.h"
#include "memory/layouts.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

Result<bool> shows_anything(Store& store, Position layout, const std::set<Position>& going) {
  for (const Id& id : TRY(store.log.read_envelope(layout)).targets(RefType::shows)) {
    const auto position = TRY(store.log.find(id));
    if (position && !going.contains(*position) && !TRY(store.log.is_erased(*position))) return true;
  }
  return false;
}

Result<void> add_empty_pages(Store& store, const std::set<Position>& going,
                             std::set<Position>& remnants) {
  if (!TRY(store.db.integer("SELECT 1 FROM layouts LIMIT 1"))) return {};
  std::set<Tag> pages;
  for (const Position position : going) {
    const Id id = TRY(store.log.read_envelope(position)).id;
    pages.insert_range(TRY(store.db.integers(
        "SELECT page FROM refs CROSS JOIN layouts USING (position) WHERE target = ? AND type = ?",
        {Blob{bytes_of(id.bytes)}, std::to_underlying(RefType::shows)})));
  }
  for (const Tag page : pages) {
    const std::vector<Position> versions = TRY(layouts_of(store, page));
    bool is_empty = true;
    for (const Position version : versions)
      is_empty = is_empty && !TRY(shows_anything(store, version, going));
    if (is_empty) remnants.insert_range(versions);
  }
  return {};
}

/// A change outlives the erasure only if its names do: in an item, or as an earlier change gave
/// them.
Result<void> add_orphaned_changes(Store& store, const std::set<Position>& going,
                                  std::set<Position>& remnants) {
  std::set<Tag> given;
  const auto is_left = [&](std::string_view name) -> Result<bool> {
    const Tag tag = name_tag(store, name);
    Rows bearers = TRY(store.db.query("SELECT position FROM names WHERE name = ?", {tag}));
    while (TRY(bearers.next())) {
      if (!going.contains(bearers.integer(0))) return true;
    }
    return given.contains(tag);
  };
  for (const Position position : TRY(records_of(store, kEntityEvent))) {
    const auto change = change_in(store.log.read(position).value_or(Event{}));
    if (!change || going.contains(position)) continue;
    const bool stays =
        TRY(is_left(change->name)) &&
        (change->action != EntityChange::Action::merge || TRY(is_left(change->other))) &&
        (change->facts.empty() || TRY(shows_anything(store, position, going)));
    if (stays) {
      given.insert(name_tag(store, change->other));
    } else {
      remnants.insert(position);
    }
  }
  return {};
}

/// What a stale merger distilled in the same words would show as a proposal once the facts go.
Result<std::vector<Position>> set_aside_twins(Store& store, const std::set<Position>& facts) {
  std::vector<Position> twins;
  for (const Position position : TRY(store.db.integers(
           "SELECT position FROM set_aside CROSS JOIN envelopes USING (position) WHERE type = ?",
           {name_of(Kind::fact)}))) {
    const Event event = store.log.read(position).value_or(Event{});
    if (!event.body) continue;
    const std::vector<Position> alike = TRY(store.db.integers(
        "SELECT position FROM items WHERE wording = ?", {wording_of(store, *event.body)}));
    if (std::ranges::any_of(alike, [&](Position fact) { return facts.contains(fact); }))
      twins.push_back(position);
  }
  return twins;
}

}  // namespace

Result<std::vector<Position>> with_same_facts(Store& store, std::vector<Position> chosen) {
  std::set<Position> seen(chosen.begin(), chosen.end());
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (TRY(store.db.integer("SELECT kind FROM items WHERE position = ?", {chosen[i]})) !=
        std::to_underlying(Kind::fact))
      continue;
    const Envelope envelope = TRY(store.log.read_envelope(chosen[i]));
    std::vector<Position> same = TRY(joined_by(store, envelope, RefType::restates));
    std::vector<Position> near = TRY(joined_by(store, envelope, RefType::supersedes));
    for (const Id& source : envelope.targets(RefType::derived_from))
      near.push_back(TRY(store.log.find(source)).value_or(0));
    for (const Position other : near) {
      if (TRY(store.db.integer("SELECT 1 FROM items a JOIN items b USING (wording) WHERE "
                               "a.position = ? AND b.position = ?",
                               {other, chosen[i]})))
        same.push_back(other);
    }
    for (const Position position : same) {
      if (TRY(store.log.has_body(position)) && seen.insert(position).second)
        chosen.push_back(position);
    }
  }
  chosen.append_range(TRY(set_aside_twins(store, seen)));
  return chosen;
}

Result<std::set<Position>> remnants_of(Store& store, const std::set<Position>& going) {
  std::set<Position> remnants;
  TRY(add_empty_pages(store, going, remnants));
  // Only a device that holds everything can tell, and it does once the erasure reaches it.
  if (!TRY(lacks_bodies_held_elsewhere(store.db)))
    TRY(add_orphaned_changes(store, going, remnants));
  return remnants;
}

}  // namespace keepstone
