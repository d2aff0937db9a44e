#include "memory/classification.h"

#include <set>

#include "base/chunks.h"
#include "memory/remnants.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

class Classifier {
 public:
  Classifier(Store& store, Scope scope, Privacy privacy)
      : store_(store), visible_(store, scope), privacy_(privacy) {}

  Result<void> plan(const std::vector<Position>& chosen) {
    // In order of arrival, so that a source is settled before what rests on it.
    std::set<Position> versions;
    // The same words must not stay more open in a repeat, or in what a confirmation replaced.
    for (const Position position : TRY(with_same_facts(store_, chosen))) {
      if (const auto row = TRY(visible_.at(position)); row && row->privacy > privacy_)
        versions.insert(position);
    }
    for (const Position position : chosen)
      versions.insert_range(
          TRY(store_.log.with_origin(TRY(store_.log.read_envelope(position)).origin)));
    for (const Position position : versions) {
      const auto row = TRY(visible_.at(position));
      if (!row || row->privacy == privacy_) continue;
      const Envelope envelope = TRY(store_.log.read_envelope(position));
      const bool opens = row->privacy < privacy_;
      if (opens && TRY(rests_on_stricter(envelope))) {
        ++result.held;
        continue;
      }
      changed.emplace(envelope.id);
      result.items.push_back(envelope.id);
      if (opens) ++result.opened;
      if (!opens) tightened_.push_back(position);
    }
    std::set<Position> stricter;
    for (const Id& id : result.opened > 0 ? result.items : std::vector<Id>()) {
      for (const Position position : TRY(referrers(store_, id, RefType::derived_from))) {
        const auto row = TRY(visible_.at(position));
        if (row && row->privacy < privacy_ && !versions.contains(position))
          stricter.insert(position);
      }
    }
    result.left_stricter = std::ssize(stricter);
    while (!tightened_.empty()) {
      const Position position = tightened_.back();
      tightened_.pop_back();
      TRY(tighten_what_follows_from(position));
    }
    return {};
  }

  Reclassified result;
  std::set<Id> changed;

 private:
  Result<bool> rests_on_stricter(const Envelope& envelope) {
    for (const Id& source : envelope.targets(RefType::derived_from)) {
      const auto row = TRY(all_.at(TRY(store_.log.find(source)).value_or(0)));
      if (row && row->privacy < privacy_ && !changed.contains(source)) return true;
    }
    return false;
  }

  Result<void> tighten_what_follows_from(Position source) {
    const Id id = TRY(store_.log.read_envelope(source)).id;
    for (const RefType type :
         {RefType::derived_from, RefType::also_supported_by, RefType::supersedes}) {
      for (const Position position : TRY(referrers(store_, id, type))) {
        const auto row = TRY(all_.at(position));
        if (!row || row->privacy <= privacy_ ||
            !changed.insert(TRY(store_.log.read_envelope(position)).id).second)
          continue;
        ++result.derived;
        tightened_.push_back(position);
      }
    }
    // A title sums its conversation up.
    for (const Position title :
         TRY(store_.db.integers("SELECT t.position FROM items i JOIN titles t USING (conversation)"
                                " WHERE i.position = ? AND t.privacy > ?",
                                {source, std::to_underlying(privacy_)}))) {
      changed.insert(TRY(store_.log.read_envelope(title)).id);
    }
    return {};
  }

  Store& store_;
  Items visible_;
  Items all_{store_, Scope::everything()};
  Privacy privacy_;
  std::vector<Position> tightened_;
};

}  // namespace

Result<Reclassified> classify(Mind& mind, const Selection& selection, Privacy privacy,
                              bool is_dry_run, Task& task) {
  Classifier classifier(mind.store(), selection.scope, privacy);
  std::vector<Position> chosen;
  {
    const Transaction snapshot = TRY(mind.read());
    chosen = TRY(select(mind.store(), selection, task));
    if (is_dry_run) {
      TRY(classifier.plan(chosen));
      return std::move(classifier.result);
    }
  }
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    TRY(classifier.plan(chosen));
    for (const auto part : chunks_of(classifier.changed, kMostRefsPerEvent)) {
      Draft draft{
          .type = kClassificationEvent, .body = {.privacy = privacy}, .flags = kMustUnderstand};
      for (const Id& id : part) draft.refs.push_back({RefType::links, id});
      TRY(recorder.record(std::move(draft)));
    }
    return {};
  }));
  return std::move(classifier.result);
}

}  // namespace keepstone
