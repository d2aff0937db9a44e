#include "memory/views.h"

#include <algorithm>

#include "memory/knowledge_views.h"
#include "memory/local_state.h"
#include "memory/spare.h"
#include "memory/standing.h"
#include "memory/succession.h"
#include "memory/view_tables.h"

namespace keepstone {
namespace {

/// Bounds the memory that one long transaction, such as a rebuild, takes.
constexpr std::int64_t kMostTermsInMemory = std::int64_t{1} << 20;

std::int64_t count_links(const Envelope& envelope, const Body& body) {
  const std::string_view names = body.field(field::kLinks);
  return std::ranges::count_if(envelope.refs, is_connection, &Ref::type) +
         (names.empty() ? 0 : std::ranges::count(names, '\n') + 1);
}

/// A damaged body leaves the envelope, whose refs still count.
Result<std::optional<Event>> read_what_is_left(Store& store, Position position, Task& task) {
  auto event = store.log.read(position);
  if (event || event.error().code != Errc::corrupt) return event;
  task.notice("Damaged events were left out. Run `keepstone verify` to name them.");
  auto envelope = store.log.read_envelope(position);
  if (!envelope) return std::nullopt;
  return Event{position, std::move(*envelope)};
}

}  // namespace

Result<ViewWriter> ViewWriter::open(Store& store) {
  ViewWriter views(store);
  views.flushed_passage_ = views.last_passage_ = TRY(kLastPassage.get(store.db));
  return views;
}

Result<void> ViewWriter::apply(const Event& event, const Analysis* ready) {
  const Envelope& envelope = event.envelope;
  if (!is_understood({envelope.type, envelope.schema_version})) return {};
  std::vector<Ref> refs = envelope.refs;
  for (const std::string_view name : {kPlaceAlias, kContentAlias}) {
    if (const auto alias = alias_of(envelope, name)) refs.push_back({kAliasRef, {*alias}});
  }
  for (const Ref& ref : refs) TRY(follow(event, ref));
  const std::optional<Kind> kind = kind_of(envelope);
  if (event.body && kind && !TRY(repeats_an_item(event))) {
    const Body& body = *event.body;
    TRY(ready != nullptr ? add_item(event, body, *kind, *ready)
                         : add_item(event, body, *kind, analyse(store_->analyzer, *kind, body)));
  }
  if (event.body && envelope.type == kTitleEvent) {
    TRY(store_->db.run("INSERT INTO titles VALUES (?, ?, ?, ?)",
                       {event.position, store_->tag(event.body->field(field::kConversation)),
                        std::to_underlying(event.body->privacy), envelope.clock}));
  }
  const bool is_decision = envelope.type == kConsentEvent || envelope.type == kScopeEvent;
  if (is_decision) {
    TRY(store_->db.run("INSERT INTO decisions VALUES (?, ?, ?)",
                       {event.position, envelope.clock, writer_rank(envelope.writer)}));
  }
  if (!kind) TRY(add_record(*store_, event));
  if (kind == Kind::fact) TRY(settle_succession(*store_, envelope.id));
  if (std::ranges::contains(kSpareTypes, envelope.type)) {
    TRY(store_->feed.add({Change::Kind::knowledge, event.position, event.position}));
  }
  return segment_.total_length() > kMostTermsInMemory ? flush() : Result<void>();
}

Result<void> ViewWriter::follow(const Event& event, const Ref& ref) {
  constexpr std::string_view kTarget = "position = (SELECT position FROM envelopes WHERE id = ?1)";
  const Envelope& envelope = event.envelope;
  if (ref.type == RefType::erases && envelope.type == kErasureEvent) return erase(ref.target);
  if (ref.type == RefType::read) return note_reading(*store_, ref.target);
  if (envelope.type == kClearanceEvent) {
    return store_->db.run(fmt("UPDATE items SET flagged = 0 WHERE {}", kTarget),
                          {ref.target.text()});
  }
  // A damaged one may have tightened the class, so it counts as the strictest.
  if (envelope.type == kClassificationEvent)
    return reclassify(ref.target, event.body ? event.body->privacy : Privacy::restricted);
  // An item's older version stays, for what cites it, but no longer counts as an item.
  if (const auto kind = kind_of(envelope);
      ref.type == RefType::supersedes && kind && kind != Kind::fact) {
    TRY(store_->db.run(
        fmt("UPDATE items SET status = ?2, valid_to = ?3 WHERE {} AND status != ?2", kTarget),
        {ref.target.text(), std::to_underlying(Status::superseded), envelope.recorded_at}));
    tallies_[std::to_underlying(*kind)].items -= store_->db.changes();
  }
  if (ref.type == RefType::supersedes && !kind_of(envelope)) {
    TRY(store_->db.run(fmt("UPDATE records SET is_open = 0 WHERE {}", kTarget),
                       {ref.target.text()}));
  }
  return store_->db.run(
      "INSERT OR IGNORE INTO refs VALUES (?, ?, ?)",
      {Blob{bytes_of(ref.target.bytes)}, std::to_underlying(ref.type), event.position});
}

Result<void> ViewWriter::reclassify(const Id& id, Privacy privacy) {
  const Position position = TRY(store_->log.find(id)).value_or(0);
  const bool shows = privacy != Privacy::restricted;
  if (const auto speaker = TRY(
          store_->db.integer("SELECT speaker FROM items WHERE position = ? AND (privacy > 0) != ?",
                             {position, shows}))) {
    groups_[*speaker].sort = Group::speaker;
    groups_[*speaker].items += shows ? 1 : -1;
  }
  for (const std::string_view table : {"items", "titles"}) {
    TRY(store_->db.run(fmt("UPDATE {} SET privacy = ? WHERE position = ?", table),
                       {std::to_underlying(privacy), position}));
  }
  TRY(store_->db.run("INSERT OR REPLACE INTO reclassified VALUES (?, ?)",
                     {position, std::to_underlying(privacy)}));
  const auto kind =
      TRY(store_->db.integer("SELECT kind FROM items WHERE position = ?", {position}));
  return kind == std::to_underlying(Kind::fact) ? settle_succession(*store_, id) : Result<void>();
}

Result<bool> ViewWriter::repeats_an_item(const Event& event) const {
  return TRY(store_->db.integer(
                 "SELECT 1 FROM envelopes e CROSS JOIN items i ON i.position = e.position"
                 " WHERE e.origin = ? AND e.position != ? AND i.status != ?",
                 {Blob{bytes_of(event.envelope.origin)}, event.position,
                  std::to_underlying(Status::superseded)}))
      .has_value();
}

std::optional<Tag> ViewWriter::join_group(Group sort, std::string_view id, std::string_view alias) {
  const std::optional<Tag> tag = store_->tag_if_any(id);
  if (!tag) return tag;
  GroupGrowth& growth = groups_[*tag];
  if (growth.id.empty()) growth = {sort, std::string(id), store_->tag_if_any(alias), growth.items};
  ++growth.items;
  return tag;
}

Result<void> ViewWriter::add_item(const Event& event, const Body& body, Kind kind,
                                  const Analysis& analysis) {
  const PassageNumber first = last_passage_ + 1;
  const std::vector<Traits>& passages = analysis.traits;
  for (const std::vector<Tag>& terms : analysis.terms) segment_.add(++last_passage_, terms);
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
       writer_rank(event.envelope.writer),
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

Result<void> ViewWriter::erase(const Id& id) {
  const std::optional<Position> position = TRY(store_->log.find(id));
  if (!position) return {};
  // A replay finds it gone, and must not write to the log.
  if (TRY(store_->db.integer(
          "SELECT 1 FROM bodies WHERE position = ? AND coalesce(salt, bytes) NOT NULL",
          {*position})))
    TRY(store_->log.erase_body(*position));
  TRY(store_->db.run("DELETE FROM titles WHERE position = ?", {*position}));
  TRY(drop_item(*position));
  TRY(erase_uses(store_->db, *position));
  TRY(drop_knowledge(*store_, *position));
  const bool is_fact = kind_of(TRY(store_->log.read_envelope(*position))) == Kind::fact;
  return is_fact ? settle_succession(*store_, id) : Result<void>();
}

Result<void> ViewWriter::drop_item(Position position) {
  Rows row = TRY(store_->db.query(
      "DELETE FROM items WHERE position = ?"
      " RETURNING first_passage, passages, min(max(kind, 0), 5), conversation, import, status,"
      " iif(privacy > 0, speaker, NULL)",
      {position}));
  while (TRY(row.next())) {
    for (std::int64_t i = 0; i < row.integer(1); ++i)
      erased_passages_.push_back(row.integer(0) + i);
    Tally& tally = tallies_[static_cast<std::size_t>(row.integer(2))];
    const bool is_old_version = row.integer(2) != std::to_underlying(Kind::fact) &&
                                row.integer(5) == std::to_underlying(Status::superseded);
    if (!is_old_version) --tally.items;
    tally.passages -= row.integer(1);
    for (const auto group : {row.maybe_integer(3), row.maybe_integer(4), row.maybe_integer(6)}) {
      if (group) --groups_[*group].items;
    }
  }
  return {};
}

Result<void> ViewWriter::flush_erasures() {
  if (erased_passages_.empty()) return {};
  std::ranges::sort(erased_passages_);
  TRY(store_->keywords.remove(erased_passages_));
  TRY(store_->vectors.remove(erased_passages_));
  TRY(store_->feed.add({Change::Kind::erasure, erased_passages_.front(), erased_passages_.back()}));
  erased_passages_.clear();
  return {};
}

Result<void> ViewWriter::flush() {
  TRY(store_->keywords.add(std::exchange(segment_, {})));
  if (last_passage_ != flushed_passage_) {
    TRY(store_->feed.add({Change::Kind::passages, flushed_passage_ + 1, last_passage_}));
    TRY(kLastPassage.set(store_->db, last_passage_));
    flushed_passage_ = last_passage_;
  }
  TRY(flush_erasures());
  for (const auto& [tag, growth] : std::exchange(groups_, {})) {
    TRY(resize_group(*store_, tag, growth.items, growth.sort, growth.id, growth.alias));
  }
  for (std::size_t kind = 0; kind < tallies_.size(); ++kind) {
    const Tally tally = std::exchange(tallies_[kind], {});
    if (tally.items == 0 && tally.passages == 0) continue;
    TRY(
        store_->db.run("INSERT INTO tallies VALUES (?1, ?2, ?3)"
                       " ON CONFLICT DO UPDATE SET items = items + ?2, passages = passages + ?3",
                       {kind, tally.items, tally.passages}));
  }
  return {};
}

Result<void> rebuild_views(Store& store, Task& task) {
  TRY(reset_view_tables(store));
  ViewWriter views = TRY(ViewWriter::open(store));
  const Position last = TRY(store.log.last());
  for (Position position = 0;;) {
    const auto next =
        TRY(store.db.integer("SELECT min(position) FROM envelopes WHERE position > ?", {position}));
    if (!next) return views.flush();
    position = *next;
    TRY(task.keep_going());
    task.report({"Rebuilding", position, last});
    if (const auto event = TRY(read_what_is_left(store, position, task))) TRY(views.apply(*event));
  }
}

}  // namespace keepstone
