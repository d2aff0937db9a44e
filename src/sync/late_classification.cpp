
#include "base/chunks.h"
#include "memory/items.h"
#include "memory/selection.h"
#include "memory/succession.h"
#include "memory/versions.h"
#include "sync/consequences.h"

namespace keepstone {
namespace {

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
  /// The owner's newest word on an event's class, by its clock.
  using Ruling = std::optional<std::pair<std::int64_t, Privacy>>;

  Result<void> wait_for_followers_of(const Id& id) {
    std::vector<Id> ids = {id};
    for (std::size_t i = 0; i < ids.size(); ++i) {
      waiting_.append_range(TRY(dependants_of(store_, ids[i])));
      waiting_.append_range(TRY(referrers(store_, ids[i], RefType::supersedes)));
      for (const Position copy : TRY(referrers(store_, ids[i], RefType::moved_from))) {
        waiting_.push_back(copy);
        const Id its_id = TRY(store_.log.read_envelope(copy)).id;
        if (!std::ranges::contains(ids, its_id)) ids.push_back(its_id);
      }
    }
    return {};
  }

  /// Of an item, even one that is set aside.
  [[nodiscard]] Result<std::optional<Privacy>> class_at(Position position) const {
    if (const auto found = tightened_.find(TRY(shown_for(store_, position)));
        found != tightened_.end())
      return found->second;
    if (const auto row = TRY(items_.at(position))) return row->privacy;
    if (!TRY(is_set_aside(store_, position))) return std::nullopt;
    Event event = TRY(store_.log.read(position));
    TRY(apply_class(store_, event));
    return event.body && kind_of(event.envelope) ? std::optional(event.body->privacy)
                                                 : std::nullopt;
  }

  /// One that was made on what it was moved from counts too.
  [[nodiscard]] Result<Ruling> ruling_on(Position position) const {
    Ruling newest;
    for (Position later = INT64_MAX; position > 0 && position < later;) {
      const Position shown = TRY(shown_for(store_, position));
      if (tightened_.contains(shown)) return Ruling({INT64_MAX, tightened_.at(shown)});
      Rows rows = TRY(store_.db.query(
          "SELECT clock, min(max(privacy, 0), 3) FROM reclassified WHERE position IN"
          " (SELECT ?1 UNION SELECT position FROM copies WHERE shown = ?1) ORDER BY clock DESC, "
          "writer DESC",
          {shown}));
      if (TRY(rows.next()) && (!newest || rows.integer(0) > newest->first))
        newest = {rows.integer(0), static_cast<Privacy>(rows.integer(1))};
      const std::vector<Id> from =
          TRY(store_.log.read_envelope(position)).targets(RefType::moved_from);
      later = std::exchange(position,
                            from.empty() ? 0 : TRY(store_.log.find(from.front())).value_or(0));
    }
    return newest;
  }

  Result<void> judge(Position position) {
    const std::optional<Privacy> own = TRY(class_at(position));
    if (!own) return {};
    const Envelope envelope = TRY(store_.log.read_envelope(position));
    const Ruling own_ruling = TRY(ruling_on(position));
    Privacy due = own_ruling ? std::min(*own, own_ruling->second) : *own;
    for (const auto& [type, target] : envelope.refs) {
      if (type != RefType::derived_from && type != RefType::supersedes) continue;
      const Position source = TRY(store_.log.find(target)).value_or(0);
      if (type == RefType::derived_from) {
        due = std::min(due, TRY(class_at(source)).value_or(due));
      } else if (const Ruling ruling = TRY(ruling_on(source));
                 ruling && (!own_ruling || ruling->first > own_ruling->first)) {
        due = std::min(due, ruling->second);
      }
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

Result<void> tighten_what_follows(Store& store, Recorder& recorder,
                                  std::span<const Event> arrived) {
  std::map<Privacy, std::vector<Ref>> links;
  for (const auto& [position, privacy] : TRY(LateClassifier(store).plan(arrived)))
    links[privacy].push_back({RefType::links, TRY(store.log.read_envelope(position)).id});
  for (const auto& [privacy, refs] : links) {
    for (const auto part : chunks_of(refs, kMostRefsPerEvent)) {
      TRY(recorder.record({.type = kClassificationEvent,
                           .body = {.privacy = privacy},
                           .refs = {part.begin(), part.end()},
                           .flags = kMustUnderstand}));
    }
  }
  return {};
}

}  // namespace keepstone
