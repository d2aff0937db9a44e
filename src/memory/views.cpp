#include "memory/views.h"

#include <algorithm>
#include <ranges>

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

/// A damaged body leaves the envelope, whose refs still count.
Result<std::optional<Event>> read_what_is_left(Store& store, Position position, Task& task) {
  auto event = store.log.read(position);
  if (event || event.error().code != Errc::corrupt) return event;
  task.notice("Damaged events were left out. Run `keepstone verify` to name them.");
  auto envelope = store.log.read_envelope(position);
  if (!envelope) return std::nullopt;
  return Event{position, std::move(*envelope)};
}

Result<bool> is_set_aside_rightly(Store& store) {
  const Roster roster = TRY(Roster::load(store.db));
  Rows rows = TRY(
      store.db.query("SELECT bytes, reason FROM envelopes LEFT JOIN set_aside USING (position)"));
  while (TRY(rows.next())) {
    const auto envelope = decode_envelope(rows.bytes(0));
    if (envelope && std::to_underlying(roster.authority_of(*envelope)) != rows.integer(1))
      return false;
  }
  return true;
}

Result<void> tell_the_spare(Store& store, const Event& event) {
  if (!std::ranges::contains(kSpareTypes, event.envelope.type)) return {};
  return store.feed.add({Change::Kind::knowledge, event.position, event.position});
}

}  // namespace

Result<ViewWriter> ViewWriter::open(Store& store) {
  ViewWriter views(store, TRY(Roster::load(store.db)));
  views.flushed_passage_ = views.last_passage_ = TRY(kLastPassage.get(store.db));
  views.applied_ = TRY(store.log.last());
  return views;
}

Result<void> ViewWriter::apply(const Event& event, const Analysis* ready) {
  const Envelope& envelope = event.envelope;
  applied_ = event.position;
  if (envelope.type == kRevocationEvent || envelope.type == kLeaseEvent) has_new_roster_ = true;
  TRY(tell_the_spare(*store_, event));
  if (const Authority why = roster_.authority_of(envelope); why != Authority::sound)
    return set_aside(event, why);
  if (!is_understood({envelope.type, envelope.schema_version})) return {};
  std::vector<Ref> refs = envelope.refs;
  for (const std::string_view name : {kPlaceAlias, kContentAlias}) {
    if (const auto alias = alias_of(envelope, name)) refs.push_back({kAliasRef, {*alias}});
  }
  for (const Ref& ref : refs) TRY(follow(event, ref));
  if (envelope.type == kConsentEvent || envelope.type == kScopeEvent ||
      envelope.type == kBodyEvent) {
    TRY(store_->db.run("INSERT INTO decisions VALUES (?, ?, ?)",
                       {event.position, envelope.clock, tie_rank(envelope)}));
  }
  TRY(kind_of(envelope) ? place_item(event, ready) : add_non_item(event));
  return segment_.total_length() > kMostTermsInMemory ? flush() : Result<void>();
}

Result<void> ViewWriter::apply_body(const Event& event) {
  const Envelope& envelope = event.envelope;
  TRY(tell_the_spare(*store_, event));
  if (roster_.authority_of(envelope) != Authority::sound ||
      !is_understood({envelope.type, envelope.schema_version}))
    return {};
  return kind_of(envelope) ? settle_versions(envelope) : add_non_item(event);
}

Result<void> ViewWriter::set_aside(const Event& event, Authority why) {
  for (const Id& source : event.envelope.targets(RefType::derived_from))
    TRY(add_ref(event, {kAsideSourceRef, source}));
  return store_->db.run("INSERT INTO set_aside VALUES (?, ?)",
                        {event.position, std::to_underlying(why)});
}

Result<void> ViewWriter::add_non_item(const Event& event) {
  if (!event.body || event.envelope.type != kTitleEvent) return add_record(*store_, event);
  return store_->db.run(
      "INSERT INTO titles VALUES"
      " (?1, ?2, coalesce((SELECT privacy FROM reclassified WHERE position = ?1), ?3), ?4, ?5)",
      {event.position, store_->tag(event.body->field(field::kConversation)),
       std::to_underlying(event.body->privacy), event.envelope.clock, tie_rank(event.envelope)});
}

Result<void> ViewWriter::add_ref(const Event& event, const Ref& ref) {
  return store_->db.run(
      "INSERT OR IGNORE INTO refs VALUES (?, ?, ?)",
      {Blob{bytes_of(ref.target.bytes)}, std::to_underlying(ref.type), event.position});
}

Result<void> ViewWriter::follow(const Event& event, const Ref& ref) {
  const Envelope& envelope = event.envelope;
  if (ref.type == RefType::erases && envelope.type == kErasureEvent) {
    if (!envelope.extensions.contains(kKeepsCopies)) TRY(add_ref(event, ref));
    return erase(ref.target);
  }
  if (ref.type == RefType::read) return note_reading(*store_, ref.target);
  if (envelope.type == kClassificationEvent) return reclassify(ref.target, event);
  TRY(add_ref(event, ref));
  const std::optional<Kind> kind = kind_of(envelope);
  const bool is_clearance = envelope.type == kClearanceEvent;
  if (!is_clearance && (ref.type != RefType::supersedes || kind == Kind::fact)) return {};
  const std::optional<Position> target = TRY(store_->log.find(ref.target));
  if (!target) return {};
  if (is_clearance) {
    return store_->db.run("UPDATE items SET flagged = 0 WHERE position = ?",
                          {TRY(shown_for(*store_, *target))});
  }
  if (!kind) return store_->db.run("UPDATE records SET is_open = 0 WHERE position = ?", {*target});
  // `place_item` sees to the earlier versions that have its own origin.
  const Result<Envelope> earlier = store_->log.read_envelope(*target);
  return earlier && earlier->origin != envelope.origin ? settle_versions(*earlier) : Result<void>();
}

Result<void> ViewWriter::reclassify(const Id& id, const Event& classification) {
  // A damaged one may have tightened the class, so it counts as the strictest.
  const Privacy privacy = classification.body ? classification.body->privacy : Privacy::restricted;
  const Position position = TRY(store_->log.find(id)).value_or(0);
  TRY(store_->db.run(
      "INSERT INTO reclassified VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE"
      " SET privacy = ?2, clock = ?3, writer = ?4 WHERE (?3, ?4, ?2) > (clock, writer, privacy)",
      {position, std::to_underlying(privacy), classification.envelope.clock,
       tie_rank(classification.envelope)}));
  if (store_->db.changes() == 0) return {};
  if (TRY(store_->db.integer("SELECT 1 FROM copies WHERE position = ?", {position})))
    return settle_versions(TRY(store_->log.read_envelope(position)));
  TRY(set_class(position, privacy));
  TRY(store_->db.run("UPDATE titles SET privacy = ? WHERE position = ?",
                     {std::to_underlying(privacy), position}));
  const auto kind =
      TRY(store_->db.integer("SELECT kind FROM items WHERE position = ?", {position}));
  return kind == std::to_underlying(Kind::fact) ? settle_succession(*store_, id) : Result<void>();
}

Result<void> ViewWriter::erase(const Id& id) {
  const std::optional<Position> position = TRY(store_->log.find(id));
  if (!position) return {};
  // A replay finds it gone, and must not write to the log.
  if (TRY(store_->log.is_withheld(*position)) ||
      TRY(store_->db.integer(
          "SELECT 1 FROM bodies WHERE position = ? AND coalesce(salt, bytes) NOT NULL",
          {*position})))
    TRY(store_->log.erase_body(*position));
  return drop_body(*position);
}

Result<void> ViewWriter::drop_body(Position position) {
  if (const auto passages = TRY(remove_row(position))) erase_passages(*passages);
  TRY(erase_uses(store_->db, position));
  TRY(drop_knowledge(*store_, position));
  const Envelope envelope = TRY(store_->log.read_envelope(position));
  if (kind_of(envelope) == Kind::fact) return settle_succession(*store_, envelope.id);
  if (kind_of(envelope) && TRY(store_->log.with_origin(envelope.origin)).size() > 1)
    unsettled_.emplace(envelope.origin, envelope);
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
  for (const auto& [origin, envelope] : std::exchange(unsettled_, {}))
    TRY(settle_versions(envelope));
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

Result<void> ViewWriter::finish(Task& task) {
  TRY(flush());
  if (!has_new_roster_ || TRY(is_set_aside_rightly(*store_))) return {};
  ViewWriter again = TRY(open(*store_));
  {
    Rows rows = TRY(store_->db.query("SELECT position, first_passage, passages FROM items"));
    while (TRY(rows.next()))
      again.indexed_[rows.integer(0)] = {rows.integer(1), rows.integer(1) + rows.integer(2) - 1};
  }
  TRY(reset_item_tables(*store_));
  return again.replay(task);
}

Result<void> ViewWriter::replay(Task& task) {
  const Position last = TRY(store_->log.last());
  for (Position position = 0;;) {
    const auto next = TRY(
        store_->db.integer("SELECT min(position) FROM envelopes WHERE position > ?", {position}));
    if (!next) break;
    position = *next;
    TRY(task.keep_going());
    task.report({"Rebuilding", position, last});
    if (const auto event = TRY(read_what_is_left(*store_, position, task))) TRY(apply(*event));
  }
  for (const auto& [position, passages] : std::exchange(indexed_, {})) erase_passages(passages);
  return flush();
}

Result<void> rebuild_views(Store& store, Task& task) {
  TRY(reset_view_tables(store));
  return TRY(ViewWriter::open(store)).replay(task);
}

}  // namespace keepstone
