#include "memory/parcel.h"

#include <set>

#include "base/chunks.h"
#include "memory/absence.h"
#include "memory/backlog.h"
#include "memory/erasure.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

/// The living facts that these replace, or that replace these, and that are not among them.
Result<std::vector<std::string>> relatives_of(Mind& mind, const std::vector<Id>& ids) {
  Store& store = mind.store();
  const Transaction snapshot = TRY(mind.read());
  const std::set<Id> known(ids.begin(), ids.end());
  std::vector<std::string> relatives;
  for (const Id& id : ids) {
    const Event event = TRY(store.log.read(TRY(store.log.find(id)).value_or(0)));
    // A distilled fact goes where its source does, and must not drag other sources' facts along.
    if (event.body && is_distilled(*event.body)) continue;
    std::vector<Position> near = TRY(successors_of(store, event.envelope));
    near.append_range(TRY(predecessors_of(store, event.envelope)));
    for (const Position position : near) {
      const auto row = TRY(Items(store, Scope::everything()).at(position));
      if (!row) continue;
      const Id relative = TRY(store.log.read_envelope(row->position)).id;
      if (!known.contains(relative)) relatives.push_back(relative.text());
    }
  }
  return relatives;
}

/// As they stand now: with the class that they were given, and without a flag that was lifted.
Result<std::vector<Event>> events_of(Store& store, const std::vector<Id>& ids) {
  std::vector<Event> events;
  const std::set<Id> going(ids.begin(), ids.end());
  std::set<Id> replaced;
  for (const Id& id : ids) {
    Event event = TRY(store.log.read(TRY(store.log.find(id)).value_or(0)));
    TRY(apply_class(store, event));
    // Another device's copies of an item are left behind.
    for (Ref& ref : event.envelope.refs) {
      if (const auto target = TRY(store.log.find(ref.target)))
        ref.target = TRY(store.log.read_envelope(TRY(shown_for(store, *target)))).id;
    }
    replaced.insert_range(event.envelope.targets(RefType::supersedes));
    for (const Ref& ref : event.envelope.refs) {
      if ((ref.type == RefType::precedes || ref.type == RefType::restates) &&
          going.contains(ref.target))
        replaced.insert(id);
    }
    if (event.body) events.push_back(std::move(event));
  }
  for (Event& event : events) {
    const ItemRow row =
        TRY(Items(store, Scope::everything()).at(event.position)).value_or(ItemRow{});
    if (!row.is_flagged) event.body->content.erase(std::string(field::kFlag));
    // What replaced it was forgotten, and that must not make it true again.
    if (row.status == Status::superseded && !replaced.contains(event.envelope.id) &&
        (event.envelope.type != name_of(Kind::fact) || TRY(has_changed(store, event))))
      event.body->set(field::kImportance, "deprecated");
  }
  std::ranges::sort(events, {}, [](const Event& event) {
    return std::tie(event.envelope.clock, event.envelope.writer, event.envelope.id);
  });
  return events;
}

class Unpacker {
 public:
  Unpacker(Store& store, bool is_same_mind, const std::optional<std::string>& project)
      : store_(store), is_same_mind_(is_same_mind), project_(project) {}

  Result<void> store(const Event& event, Recorder& recorder) {
    Family& family = families_[event.envelope.origin];
    // Nothing but an id goes into it, so it is as good as random, and yet the same on a second try.
    if (family.size == 0)
      family.origin =
          origin_of(store_.identity.secret, {"moved", bytes_of(event.envelope.id.bytes)});
    const std::vector<Position> earlier = TRY(store_.log.with_origin(family.origin));
    const std::size_t place = family.size++;
    copies[event.envelope.id] =
        place < earlier.size() && TRY(store_.log.has_body(earlier[place]))
            ? TRY(store_.log.read_envelope(earlier[place])).id
            : TRY(recorder.record(copy_of(event, family.origin))).envelope.id;
    return {};
  }

  std::map<Id, Id> copies;

 private:
  /// The versions of one item.
  struct Family {
    Origin origin{};
    std::size_t size = 0;
  };

  [[nodiscard]] Draft copy_of(const Event& event, const Origin& origin) const {
    Draft draft{.type = event.envelope.type, .body = *event.body, .origin = origin};
    if (project_) draft.body.project = *project_;
    for (const Ref& ref : event.envelope.refs) {
      if (ref.type == RefType::moved_from) continue;
      if (const auto copy = copies.find(ref.target); copy != copies.end()) {
        draft.refs.push_back({ref.type, copy->second});
      } else if (is_same_mind_ && is_connection(ref.type)) {
        draft.refs.push_back(ref);
      }
    }
    if (is_same_mind_) {
      draft.refs.push_back({RefType::moved_from, event.envelope.id});
      draft.extensions = event.envelope.extensions;
      draft.extensions.erase(std::string(kEpochExtension));
      return draft;
    }
    draft.body.consent_policy_ids.clear();
    // So that the file's next version is known for that.
    if (alias_of(event.envelope, kPlaceAlias)) {
      set_alias(
          draft.extensions, kPlaceAlias,
          origin_of(store_.identity.secret, {kPlaceAlias, draft.body.field(field::kLocator)}));
    }
    return draft;
  }

  Store& store_;
  bool is_same_mind_;
  const std::optional<std::string>& project_;
  std::map<Origin, Family> families_;
};

}  // namespace

Result<Parcel> pack(Mind& mind, const Selection& selection, Task& task) {
  Receipt going = TRY(preview_erasure(mind, {.selection = selection, .loss = Loss::moved}, task));
  for (auto more = TRY(relatives_of(mind, going.items)); !more.empty();) {
    for (const Id& id : going.items) more.push_back(id.text());
    going = TRY(preview_erasure(
        mind, {.selection = {.ids = more, .scope = selection.scope}, .loss = Loss::moved}, task));
    more = TRY(relatives_of(mind, going.items));
  }
  const Transaction snapshot = TRY(mind.read());
  if (TRY(lacks_bodies_held_elsewhere(mind.store().db))) {
    return fail(Errc::invalid_input,
                "This device holds only a part of the mind, and what rests on an item must move "
                "with it. Do that on a device that holds everything.");
  }
  Parcel parcel{mind.store().identity.id, TRY(events_of(mind.store(), going.items))};
  parcel.titles = TRY(events_of(mind.store(), going.titles));
  for (const Event& event : parcel.items) {
    if (TRY(is_read(mind.store(), event.position))) parcel.read.push_back(event.envelope.id);
  }
  return parcel;
}

Result<std::map<Id, Id>> unpack(Mind& mind, const Id& from, std::span<const Event> events,
                                const std::optional<std::string>& project, Task& task) {
  Unpacker unpacker(mind.store(), mind.store().identity.id == from, project);
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    for (const Event& event : events) TRY(unpacker.store(event, recorder));
    return {};
  }));
  return std::move(unpacker.copies);
}

Result<void> mark_as_read(Mind& mind, const Parcel& parcel, const std::map<Id, Id>& copies,
                          Task& task) {
  if (parcel.read.empty()) return {};
  return mind.write(task, [&](Recorder& recorder) -> Result<void> {
    for (const auto part : chunks_of(parcel.read, kMostRefsPerEvent)) {
      Draft draft{.type = kRunEvent};
      for (const Id& id : part) draft.refs.push_back({RefType::read, copies.at(id)});
      TRY(recorder.record(std::move(draft)));
    }
    return {};
  });
}

std::vector<Id> sources_left_by(const Parcel& parcel) {
  std::set<Id> sources;
  for (const Event& event : parcel.items)
    sources.insert_range(event.envelope.targets(RefType::derived_from));
  for (const Event& event : parcel.items) sources.erase(event.envelope.id);
  return {sources.begin(), sources.end()};
}

Result<void> note_copy(Mind& mind, const std::vector<Id>& items, const std::string& to,
                       Task& task) {
  return mind.write(task, [&](Recorder& recorder) -> Result<void> {
    for (const auto part : chunks_of(items, kMostRefsPerEvent)) {
      Draft draft{.type = kCopyEvent};
      draft.body.set(field::kMind, to);
      for (const Id& id : part) draft.refs.push_back({RefType::links, id});
      TRY(recorder.record(std::move(draft)));
    }
    return {};
  });
}

}  // namespace keepstone
