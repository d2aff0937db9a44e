#include "memory/remnants.h"

#include "memory/backlog.h"
#include "memory/entities.h"
#include "memory/layouts.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

Result<bool> shows_anything(Store& store, Position layout, const std::set<Position>& going) {
  for (const Id& id : TRY(store.log.read_envelope(layout)).targets(RefType::shows)) {
    const auto position = TRY(store.log.find(id));
    if (position && !going.contains(*position) && TRY(store.log.has_body(*position))) return true;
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

Result<bool> loses_last_bearer(Store& store, std::string_view name,
                               const std::set<Position>& going) {
  const std::vector<Position> bearers =
      TRY(store.db.integers("SELECT position FROM names WHERE name = ?", {name_tag(store, name)}));
  return !bearers.empty() &&
         std::ranges::all_of(bearers, [&](Position each) { return going.contains(each); });
}

}  // namespace

Result<std::vector<Position>> with_same_facts(Store& store, std::vector<Position> chosen) {
  std::set<Position> seen(chosen.begin(), chosen.end());
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Envelope envelope = TRY(store.log.read_envelope(chosen[i]));
    if (kind_of(envelope) != Kind::fact) continue;
    std::vector<Position> same = TRY(joined_by(store, envelope, RefType::restates));
    for (const Id& source : envelope.targets(RefType::derived_from)) {
      same.append_range(TRY(store.db.integers(
          "SELECT position FROM envelopes JOIN items USING (position) WHERE id = ?"
          " AND wording = (SELECT wording FROM items WHERE position = ?)",
          {source.text(), chosen[i]})));
    }
    for (const Position position : same) {
      if (TRY(store.log.has_body(position)) && seen.insert(position).second)
        chosen.push_back(position);
    }
  }
  return chosen;
}

Result<std::set<Position>> remnants_of(Store& store, const std::set<Position>& going) {
  std::set<Position> remnants;
  TRY(add_empty_pages(store, going, remnants));
  for (const Position position : TRY(records_of(store, kEntityEvent))) {
    const Body change = store.log.read(position).value_or(Event{}).body.value_or(Body{});
    for (const std::string_view name : {field::kText, field::kTitle}) {
      if (TRY(loses_last_bearer(store, change.field(name), going))) remnants.insert(position);
    }
  }
  return remnants;
}

}  // namespace keepstone
