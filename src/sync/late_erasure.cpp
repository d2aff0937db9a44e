#include <ranges>

#include "memory/erasure.h"
#include "memory/items.h"
#include "memory/remnants.h"
#include "memory/succession.h"
#include "sync/consequences.h"

namespace keepstone {
namespace {

/// Finds what must go with the events that are forgotten, or with all that are erased.
class LateEraser {
 public:
  LateEraser(Store& store, Loss loss) : store_(store), loss_(loss) {}

  Result<std::set<Position>> plan(std::span<const Event> arrived) && {
    std::set<Position> lost;
    for (const Event& event : arrived) {
      TRY(judge(event.position));
      for (const Id& id : event.envelope.targets(RefType::erases)) {
        if (const auto position = TRY(store_.log.find(id))) lost.insert(*position);
      }
    }
    waiting_.append_range(lost);
    while (!waiting_.empty()) {
      const Envelope envelope = TRY(store_.log.read_envelope(waiting_.back()));
      waiting_.pop_back();
      std::vector<Position> near = TRY(dependants_of(store_, envelope.id));
      near.append_range(TRY(store_.log.with_origin(envelope.origin)));
      near.append_range(TRY(joined_by(store_, envelope, RefType::moved_from)));
      for (const Position position : near) TRY(judge(position));
    }
    if (loss_ == Loss::moved) lost.clear();
    lost.insert_range(going_);
    if (!lost.empty()) going_.merge(TRY(remnants_of(store_, lost)));
    return std::move(going_);
  }

 private:
  [[nodiscard]] Result<bool> is_gone(Position position) const {
    if (going_.contains(position)) return true;
    return loss_ == Loss::moved ? store_.log.is_erased(position) : is_forgotten(store_, position);
  }

  Result<void> judge(Position position) {
    if (TRY(is_gone(position)) || !TRY(must_go(TRY(store_.log.read_envelope(position))))) return {};
    going_.insert(position);
    waiting_.push_back(position);
    return {};
  }

  [[nodiscard]] Result<bool> must_go(const Envelope& envelope) const {
    for (const auto& [type, target] : envelope.refs) {
      if (type != RefType::derived_from && (type != RefType::moved_from || loss_ == Loss::moved))
        continue;
      const std::optional<Position> source = TRY(store_.log.find(target));
      if (source && TRY(is_gone(*source))) return true;
    }
    for (const Position other : TRY(store_.log.with_origin(envelope.origin))) {
      if (TRY(is_gone(other)) &&
          TRY(admission_of(TRY(store_.log.read_envelope(other)))) >= TRY(admission_of(envelope)))
        return true;
    }
    return false;
  }

  /// The clock of the readmission that an event or an earlier version of it cites, or zero.
  [[nodiscard]] Result<std::int64_t> admission_of(Envelope envelope) const {
    for (;;) {
      const std::vector<Id> readmissions = envelope.targets(RefType::readmitted_by);
      const std::vector<Id> cited =
          readmissions.empty() ? envelope.targets(RefType::supersedes) : readmissions;
      const auto position = cited.empty() ? std::nullopt : TRY(store_.log.find(cited.front()));
      if (!position) return 0;
      Envelope earlier = TRY(store_.log.read_envelope(*position));
      if (!readmissions.empty()) return earlier.clock;
      if (earlier.origin != envelope.origin || earlier.clock >= envelope.clock) return 0;
      envelope = std::move(earlier);
    }
  }

  Store& store_;
  Loss loss_;
  std::set<Position> going_;
  /// Gone, with their dependants and copies still to be judged.
  std::vector<Position> waiting_;
};

/// Stores again what somebody wrote on an item while another device moved that.
class Rehouser {
 public:
  Rehouser(Store& store, const std::set<Position>& going) : store_(store), going_(going) {}

  /// Says how many it stored.
  Result<std::int64_t> run(Recorder& recorder) const {
    std::int64_t stored = 0;
    for (const Position position : going_) {
      Event event = TRY(store_.log.read(position));
      TRY(apply_class(store_, event));
      const auto row = TRY(Items(store_, Scope::everything()).at(position));
      const auto builds_on_another = [](const Ref& ref) {
        return ref.type == RefType::derived_from || ref.type == RefType::supersedes;
      };
      // A second import of what moved adds nothing, and what was distilled can be again.
      if (!event.body || !row || row->position != position || is_distilled(*event.body) ||
          std::ranges::none_of(event.envelope.refs, builds_on_another))
        continue;
      TRY(recorder.record(TRY(copy_of(event.envelope, std::move(*event.body)))));
      ++stored;
    }
    return stored;
  }

 private:
  [[nodiscard]] Result<bool> stays(Position position) const {
    return !going_.contains(position) && !TRY(store_.log.is_erased(position));
  }

  /// Where an event, or else another with its origin, has moved to within this mind.
  [[nodiscard]] Result<std::optional<Event>> new_home_of(Position position) const {
    std::vector<Position> waiting =
        TRY(store_.log.with_origin(TRY(store_.log.read_envelope(position)).origin));
    waiting.push_back(position);
    for (std::set<Position> seen; !waiting.empty();) {
      const Id id = TRY(store_.log.read_envelope(waiting.back())).id;
      waiting.pop_back();
      for (const Position copy : TRY(referrers(store_, id, RefType::moved_from))) {
        if (TRY(stays(copy))) return TRY(store_.log.read(copy));
        if (seen.insert(copy).second) waiting.push_back(copy);
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] Result<Draft> copy_of(const Envelope& envelope, Body body) const {
    Draft draft{.type = envelope.type,
                .body = std::move(body),
                .origin = origin_of(store_.identity.secret, {"moved", bytes_of(envelope.id.bytes)}),
                .refs = {{RefType::moved_from, envelope.id}},
                .extensions = envelope.extensions};
    draft.extensions.erase(std::string(kEpochExtension));
    for (const Ref& ref : envelope.refs) {
      const std::optional<Position> target = TRY(store_.log.find(ref.target));
      if (!target || ref.type == RefType::moved_from || ref.type == RefType::readmitted_by)
        continue;
      if (TRY(stays(*target))) {
        draft.refs.push_back(ref);
      } else if (const std::optional<Event> moved = TRY(new_home_of(*target))) {
        draft.refs.push_back({ref.type, moved->envelope.id});
        if (TRY(store_.log.read_envelope(*target)).origin != envelope.origin) continue;
        draft.origin = moved->envelope.origin;
        if (moved->body) draft.body.project = moved->body->project;
      }
    }
    return draft;
  }

  Store& store_;
  const std::set<Position>& going_;
};

Result<void> record_loss(Mind& mind, Recorder& recorder, const std::set<Position>& going,
                         Loss loss) {
  std::vector<Ref> refs;
  refs.reserve(going.size());
  for (const Position position : going)
    refs.push_back({RefType::erases, TRY(mind.store().log.read_envelope(position)).id});
  TRY(prepare_to_lose_text(mind));
  return record_erasure(recorder, refs, loss);
}

}  // namespace

Result<bool> erase_what_follows(Mind& mind, Recorder& recorder, std::span<const Event> arrived,
                                Task& task) {
  Store& store = mind.store();
  if (!TRY(store.db.integer("SELECT 1 FROM envelopes WHERE flags & 1 AND type = ?",
                            {kErasureEvent})))
    return false;
  const std::set<Position> forgotten = TRY(LateEraser(store, Loss::forgotten).plan(arrived));
  std::int64_t items = 0;
  for (const Position position : forgotten)
    items +=
        TRY(store.db.integer("SELECT 1 FROM items WHERE position = ?", {position})).value_or(0);
  if (items > 0) {
    task.notice(fmt("Erased {} for repeating, or resting on, what was forgotten on another device.",
                    counted(items, "item")));
  }
  if (!forgotten.empty()) TRY(record_loss(mind, recorder, forgotten, Loss::forgotten));

  const std::set<Position> displaced = TRY(LateEraser(store, Loss::moved).plan(arrived));
  bool can_move = !displaced.empty();
  // It is left to a replica that has the text.
  for (const Position position : displaced)
    can_move = can_move && !TRY(store.log.is_withheld(position));
  if (!can_move) return !forgotten.empty();
  if (const std::int64_t stored = TRY(Rehouser(store, displaced).run(recorder))) {
    task.notice(
        fmt("Stored {} again under new ids, for resting on what another device moved meanwhile. If "
            "that went to another mind, these stay here.",
            counted(stored, "item")));
  }
  TRY(record_loss(mind, recorder, displaced, Loss::moved));
  return true;
}

}  // namespace keepstone
