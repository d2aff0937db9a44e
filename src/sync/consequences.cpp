#include "sync/consequences.h"

#include <ranges>

#include "memory/erasure.h"
#include "memory/items.h"
#include "memory/remnants.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

class LateEraser {
 public:
  explicit LateEraser(Store& store) : store_(store) {}

  Result<std::vector<Ref>> plan(std::span<const Event> arrived) && {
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
      for (const Position near : TRY(dependants_of(store_, envelope.id))) TRY(judge(near));
      for (const Position near : TRY(store_.log.with_origin(envelope.origin))) TRY(judge(near));
    }
    lost.insert_range(going_);
    if (!lost.empty()) going_.merge(TRY(remnants_of(store_, lost)));
    std::vector<Ref> refs;
    for (const Position position : going_)
      refs.push_back({RefType::erases, TRY(store_.log.read_envelope(position)).id});
    return refs;
  }

 private:
  Result<bool> is_gone(Position position) const {
    return going_.contains(position) || TRY(store_.log.is_erased(position));
  }

  Result<void> judge(Position position) {
    if (TRY(is_gone(position)) || !TRY(must_go(TRY(store_.log.read_envelope(position))))) return {};
    going_.insert(position);
    waiting_.push_back(position);
    return {};
  }

  Result<bool> must_go(const Envelope& envelope) const {
    for (const Id& id : envelope.targets(RefType::derived_from)) {
      const std::optional<Position> source = TRY(store_.log.find(id));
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
  Result<std::int64_t> admission_of(Envelope envelope) const {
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
  std::set<Position> going_;
  /// Gone, with their dependants and copies still to be judged.
  std::vector<Position> waiting_;
};

class LateClassifier {
 public:
  explicit LateClassifier(Store& store) : store_(store) {}

  Result<std::map<Position, Privacy>> plan(std::span<const Event> arrived) && {
    for (const Event& event : arrived) {
      const Envelope& envelope = event.envelope;
      if (envelope.type == kClassificationEvent) {
        for (const Id& id : envelope.targets(RefType::links)) TRY(wait_for_followers_of(id));
      } else if (kind_of(envelope)) {
        if (!envelope.refs.empty()) waiting_.push_back(event.position);
        if (TRY(store_.db.integer("SELECT 1 FROM copies WHERE position = ?", {event.position})))
          TRY(wait_for_followers_of(envelope.id));
      }
    }
    while (!waiting_.empty()) {
      const Position position = waiting_.back();
      waiting_.pop_back();
      TRY(judge(position));
    }
    return std::move(tightened_);
  }

 private:
  Result<void> wait_for_followers_of(const Id& id) {
    waiting_.append_range(TRY(referrers(store_, id, RefType::derived_from)));
    waiting_.append_range(TRY(referrers(store_, id, RefType::supersedes)));
    return {};
  }

  Result<std::optional<Privacy>> class_at(Position position) const {
    const auto row = TRY(items_.at(position));
    if (!row) return std::nullopt;
    const auto tightened = tightened_.find(row->position);
    return tightened == tightened_.end() ? row->privacy : tightened->second;
  }

  /// Whether the owner set the class of one version, and not since that of the next.
  Result<bool> was_classified_alone(Position earlier, Position later) const {
    if (tightened_.contains(TRY(shown_for(store_, earlier)))) return true;
    constexpr std::string_view kNewest =
        "SELECT max(clock) FROM reclassified WHERE position IN"
        " (SELECT ?1 UNION SELECT position FROM copies WHERE shown = ?1)";
    return TRY(store_.db.integer(kNewest, {TRY(shown_for(store_, earlier))})) >
           TRY(store_.db.integer(kNewest, {TRY(shown_for(store_, later))}));
  }

  Result<void> judge(Position position) {
    const std::optional<Privacy> own = TRY(class_at(position));
    if (!own) return {};
    const Envelope envelope = TRY(store_.log.read_envelope(position));
    Privacy due = *own;
    for (const auto& [type, target] : envelope.refs) {
      if (type != RefType::derived_from && type != RefType::supersedes) continue;
      const Position source = TRY(store_.log.find(target)).value_or(0);
      if (type == RefType::derived_from ||
          (kind_of(envelope) != Kind::fact && TRY(was_classified_alone(source, position))))
        due = std::min(due, TRY(class_at(source)).value_or(due));
    }
    if (due == *own) return {};
    tightened_[TRY(shown_for(store_, position))] = due;
    return wait_for_followers_of(envelope.id);
  }

  Store& store_;
  Items items_{store_, Scope::everything()};
  std::vector<Position> waiting_;
  std::map<Position, Privacy> tightened_;
};

}  // namespace

Result<bool> erase_what_follows(Mind& mind, Recorder& recorder, std::span<const Event> arrived) {
  if (!TRY(mind.store().db.integer("SELECT 1 FROM envelopes WHERE flags & 1 AND type = ?",
                                   {kErasureEvent})))
    return false;
  const std::vector<Ref> refs = TRY(LateEraser(mind.store()).plan(arrived));
  if (refs.empty()) return false;
  TRY(prepare_to_lose_text(mind));
  TRY(record_erasure(recorder, refs));
  return true;
}

Result<void> tighten_what_follows(Store& store, Recorder& recorder,
                                  std::span<const Event> arrived) {
  std::map<Privacy, std::vector<Ref>> links;
  for (const auto& [position, privacy] : TRY(LateClassifier(store).plan(arrived)))
    links[privacy].push_back({RefType::links, TRY(store.log.read_envelope(position)).id});
  for (const auto& [privacy, refs] : links) {
    for (const auto part : std::views::chunk(refs, kMostRefsPerEvent)) {
      TRY(recorder.record({.type = kClassificationEvent,
                           .body = {.privacy = privacy},
                           .refs = {part.begin(), part.end()},
                           .flags = kMustUnderstand}));
    }
  }
  return {};
}

}  // namespace keepstone
