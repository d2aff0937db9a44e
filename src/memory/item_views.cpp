// The part of `ViewWriter` that keeps the table of items, and the indexes beside it.

#include <algorithm>
#include <ranges>

#include "memory/knowledge_views.h"
#include "memory/succession.h"
#include "memory/views.h"

namespace keepstone {
namespace {

std::int64_t count_links(const Envelope& envelope, const Body& body) {
  const std::string_view names = body.field(field::kLinks);
  return std::ranges::count_if(envelope.refs, is_connection, &Ref::type) +
         (names.empty() ? 0 : std::ranges::count(names, '\n') + 1);
}

/// Whether the terms and vectors of one will do for the other.
bool is_indexed_alike(const Event& one, const Event& other) {
  const auto whole_text = [](const Body& body) {
    return searchable_text(body, {0, body.field(field::kText).size()});
  };
  return one.body && other.body && one.envelope.type == other.envelope.type &&
         one.body->field(field::kText) == other.body->field(field::kText) &&
         whole_text(*one.body) == whole_text(*other.body);
}

}  // namespace

Result<void> ViewWriter::place_item(const Event& event, const Analysis* ready) {
  const Envelope& envelope = event.envelope;
  const Kind kind = kind_of(envelope).value_or(Kind::message);
  if (kind == Kind::fact) {
    TRY(add_item(event, ready));
    return settle_succession(*store_, envelope.id);
  }
  if (!TRY(store_->db.integer("SELECT 1 FROM envelopes WHERE origin = ? AND position < ?",
                              {Blob{bytes_of(envelope.origin)}, event.position})))
    return add_item(event, ready);
  if (TRY(store_->log.is_erased(event.position))) return {};
  const std::optional<Position> earlier = TRY(only_predecessor(event));
  if (!earlier) return settle_versions(envelope);
  // The older version stays, for what cites it, but no longer counts as an item.
  TRY(set_end(*earlier, kind, envelope.recorded_at));
  return add_item(event, ready);
}

/// The usual case, in which `settle_versions` would read every version to the same end.
Result<std::optional<Position>> ViewWriter::only_predecessor(const Event& event) const {
  const std::vector<Id> earlier = event.envelope.targets(RefType::supersedes);
  if (earlier.size() != 1) return std::nullopt;
  return store_->db.integer(
      "SELECT position FROM envelopes CROSS JOIN items USING (position)"
      " WHERE id = ? AND origin = ? AND status != ?",
      {earlier.front().text(), Blob{bytes_of(event.envelope.origin)},
       std::to_underlying(Status::superseded)});
}

Result<void> ViewWriter::settle_versions(const Envelope& envelope) {
  for (const Version& version : TRY(versions_of(*store_, roster_, envelope, applied_)))
    TRY(show(version));
  return kind_of(envelope) == Kind::fact ? settle_succession(*store_, envelope.id) : Result<void>();
}

Result<void> ViewWriter::show(const Version& version) {
  const Event& shown = version.events.front();
  bool has_row =
      TRY(store_->db.integer("SELECT 1 FROM items WHERE position = ?", {shown.position})) == 1;
  for (const Event& copy : version.events | std::views::drop(1)) {
    const std::optional<PassageRange> passages = TRY(remove_row(copy.position));
    if (!passages) continue;
    TRY(drop_knowledge(*store_, copy.position));
    if (has_row || !is_indexed_alike(copy, shown) ||
        !indexed_.emplace(shown.position, *passages).second)
      erase_passages(*passages);
  }
  if (!has_row) TRY(add_item(shown, nullptr));
  TRY(store_->db.run("DELETE FROM copies WHERE position = ?", {shown.position}));
  for (const Event& event : version.is_shared ? version.events : std::span<const Event>()) {
    TRY(store_->db.run("INSERT OR REPLACE INTO copies VALUES (?, ?, ?, ?)",
                       {event.position, Blob{bytes_of(event.envelope.id.bytes)}, shown.position,
                        std::to_underlying(version.privacy)}));
  }
  TRY(set_class(shown.position, version.privacy));
  const bool is_flagged =
      !version.is_cleared && shown.body && !shown.body->field(field::kFlag).empty();
  TRY(store_->db.run("UPDATE items SET flagged = ?1 WHERE position = ?2 AND flagged != ?1",
                     {is_flagged, shown.position}));
  const Kind kind = kind_of(shown.envelope).value_or(Kind::fact);
  return kind == Kind::fact ? Result<void>() : set_end(shown.position, kind, version.valid_to);
}

Result<void> ViewWriter::set_class(Position position, Privacy privacy) {
  const bool shows = privacy != Privacy::restricted;
  if (const auto speaker = TRY(
          store_->db.integer("SELECT speaker FROM items WHERE position = ? AND (privacy > 0) != ?",
                             {position, shows}))) {
    groups_[*speaker].sort = Group::speaker;
    groups_[*speaker].items += shows ? 1 : -1;
  }
  return store_->db.run("UPDATE items SET privacy = ?1 WHERE position = ?2 AND privacy != ?1",
                        {std::to_underlying(privacy), position});
}

Result<void> ViewWriter::set_end(Position position, Kind kind, std::optional<Time> valid_to) {
  const auto was_ended = TRY(store_->db.integer(
      "SELECT valid_to NOT NULL FROM items WHERE position = ? AND valid_to IS NOT ?",
      {position, valid_to}));
  if (!was_ended) return {};
  tallies_[std::to_underlying(kind)].items += *was_ended - (valid_to ? 1 : 0);
  return store_->db.run(
      "UPDATE items SET status = ?, valid_to = ? WHERE position = ?",
      {std::to_underlying(valid_to ? Status::superseded : Status::current), valid_to, position});
}

std::optional<Tag> ViewWriter::join_group(Group sort, std::string_view id, std::string_view alias) {
  const std::optional<Tag> tag = store_->tag_if_any(id);
  if (!tag) return tag;
  GroupGrowth& growth = groups_[*tag];
  if (growth.id.empty()) growth = {sort, std::string(id), store_->tag_if_any(alias), growth.items};
  ++growth.items;
  return tag;
}

Result<void> ViewWriter::add_item(const Event& event, const Analysis* ready) {
  if (!event.body) return {};
  const Body& body = *event.body;
  const Kind kind = kind_of(event.envelope).value_or(Kind::message);
  const Analysis made = ready == nullptr ? analyse(store_->analyzer, kind, body) : Analysis();
  const Analysis& analysis = ready == nullptr ? made : *ready;
  const std::vector<Traits>& passages = analysis.traits;
  PassageNumber first = last_passage_ + 1;
  if (const auto indexed = indexed_.extract(event.position)) {
    first = indexed.mapped().first;
    TRY(store_->feed.add({Change::Kind::restated, first, indexed.mapped().last}));
  } else {
    for (const std::vector<Tag>& terms : analysis.terms) segment_.add(++last_passage_, terms);
  }
  const std::optional<Tag> speaker = store_->analyzer.name_term(speaker_of(body));
  // Every query is read against these, so a restricted speaker must not be among them.
  if (speaker && body.privacy != Privacy::restricted) {
    groups_[*speaker].sort = Group::speaker;
    ++groups_[*speaker].items;
  }
  Tally& tally = tallies_[std::to_underlying(kind)];
  ++tally.items;
  tally.passages += std::ssize(passages);
  TRY(add_names(*store_, event.position, kind, body));

  return store_->db.run(
      "INSERT INTO items VALUES (?, ?, ?, ?, 0, NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
      "?)",
      {first,
       passages.size(),
       event.position,
       std::to_underlying(kind),
       std::to_underlying(body.privacy),
       body.occurred_at,
       body.occurred_at.value_or(event.envelope.recorded_at),
       event.envelope.clock,
       tie_rank(event.envelope),
       join_group(Group::conversation, body.field(field::kConversation),
                  body.field(field::kSourceConversation)),
       join_group(Group::import_run, body.field(field::kImport), {}),
       store_->tag_if_any(body.project),
       store_->tag_if_any(body.field(field::kSource)),
       is_knowledge(kind) ? std::optional(wording_of(*store_, body)) : std::nullopt,
       !body.field(field::kFlag).empty(),
       speaker,
       std::to_underlying(role_of(body)),
       std::to_underlying(importance_of(body)),
       count_links(event.envelope, body),
       Blob{bytes_of(std::span(passages))}});
}

Result<std::optional<PassageRange>> ViewWriter::remove_row(Position position) {
  std::optional<PassageRange> passages;
  Rows row = TRY(store_->db.query(
      "DELETE FROM items WHERE position = ?"
      " RETURNING first_passage, passages, min(max(kind, 0), 5), conversation, import, status,"
      " iif(privacy > 0, speaker, NULL)",
      {position}));
  while (TRY(row.next())) {
    passages = {row.integer(0), row.integer(0) + row.integer(1) - 1};
    Tally& tally = tallies_[static_cast<std::size_t>(row.integer(2))];
    const bool is_old_version = row.integer(2) != std::to_underlying(Kind::fact) &&
                                row.integer(5) == std::to_underlying(Status::superseded);
    if (!is_old_version) --tally.items;
    tally.passages -= row.integer(1);
    for (const auto group : {row.maybe_integer(3), row.maybe_integer(4), row.maybe_integer(6)}) {
      if (group) --groups_[*group].items;
    }
  }
  return passages;
}

void ViewWriter::erase_passages(PassageRange passages) {
  for (PassageNumber passage = passages.first; passage <= passages.last; ++passage)
    erased_passages_.push_back(passage);
}

}  // namespace keepstone
