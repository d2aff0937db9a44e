#include "facts/revision.h"

#include <algorithm>

#include "facts/annotate.h"
#include "facts/history.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

/// The same words again, resting on the old ones.
Draft repeat_of(const Item& fact) {
  Draft draft{
      .type = name_of(Kind::fact), .body = fact.body, .refs = {{RefType::derived_from, fact.id()}}};
  // Its sources come first, as what a reader is shown.
  for (const Id& source : fact.envelope.targets(RefType::derived_from))
    draft.refs.insert(draft.refs.end() - 1, {RefType::derived_from, source});
  constexpr std::size_t kMostSources = 16;
  if (draft.refs.size() > kMostSources)
    draft.refs.erase(draft.refs.begin() + kMostSources - 1, draft.refs.end() - 1);
  draft.body.content.erase(std::string(kIsCorrection));
  if (!fact.row.is_flagged) draft.body.content.erase(std::string(field::kFlag));
  return draft;
}

void vouch_for(Body& fact) {
  fact.agent_id.clear();
  fact.interpretation = Interpretation::user_confirmed;
  fact.confidence = Body::kCertain;
  fact.set(field::kSource,
           std::string(kProvenanceNames[std::to_underlying(Provenance::user_stated)]));
}

void supersede(Draft& draft, const Item& old) {
  draft.refs.push_back({RefType::supersedes, old.id()});
  draft.body.privacy = std::min(draft.body.privacy, old.body.privacy);
}

using Ruling = std::function<Result<Draft>(const Item& fact)>;

Result<Remembered> rule_on(Mind& mind, std::string_view typed, Task& task, const Ruling& ruling) {
  Remembered result;
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    const Item fact = TRY(Items(mind.store(), Scope::everything()).get(typed));
    if (fact.row.kind != Kind::fact) {
      return fail(Errc::invalid_input,
                  "{} is a {}, not a fact. `keepstone list --kind fact` shows those.",
                  fact.id().brief(), name_of(fact.row.kind));
    }
    Draft draft = TRY(ruling(fact));
    vouch_for(draft.body);
    result = TRY(record_fact(mind.store(), recorder, std::move(draft)));
    return {};
  }));
  return result;
}

Result<void> take_over_from(const Item& fact, Draft& draft, Store& store, Task& task) {
  if (fact.row.status == Status::superseded) {
    return fail(Errc::invalid_input,
                "{0} has been replaced. `keepstone fact history {0}` shows by what, and `keepstone "
                "fact restore {0}` undoes that.",
                fact.id().brief());
  }
  supersede(draft, fact);
  for (const Item& rival : TRY(rivals_of(store, Scope::everything(), fact, task)))
    supersede(draft, rival);
  return {};
}

Result<std::int64_t> count_p_frames(Store& store, Envelope frame) {
  std::int64_t count = 0;
  for (; frame_of(frame) == 'P' && count < kLongestGroup; ++count) {
    const auto earlier = TRY(store.log.find(frame.targets(RefType::supersedes).front()));
    if (!earlier) break;
    frame = TRY(store.log.read_envelope(*earlier));
  }
  return count;
}

}  // namespace

Result<Remembered> confirm_fact(Mind& mind, std::string_view typed, Task& task,
                                std::optional<Importance> importance) {
  return rule_on(mind, typed, task, [&](const Item& fact) -> Result<Draft> {
    Draft draft = repeat_of(fact);
    if (importance)
      draft.body.set(field::kImportance,
                     std::string(kImportanceNames[std::to_underlying(*importance)]));
    TRY(take_over_from(fact, draft, mind.store(), task));
    return draft;
  });
}

Result<Remembered> correct_fact(Mind& mind, std::string_view typed, std::string_view text,
                                Task& task) {
  TRY(check_statement({.text = std::string(text)}));
  DoorCounts door;
  Remembered corrected = TRY(rule_on(mind, typed, task, [&](const Item& fact) -> Result<Draft> {
    Draft draft = repeat_of(fact);
    draft.refs.pop_back();
    for (const std::string_view name : {field::kRun, field::kModel, field::kCited, field::kFlag})
      draft.body.content.erase(std::string(name));
    draft.body.set(field::kText, well_formed(trim(text)));
    draft.body.set(kIsCorrection, "1");
    door = scan_at_the_door(draft.body, false);
    set_annotation(draft.body, annotate({std::string(draft.body.field(field::kText)),
                                         std::string(speaker_of(draft.body))}));
    TRY(take_over_from(fact, draft, mind.store(), task));
    return draft;
  }));
  corrected.door = door;
  return corrected;
}

Result<Remembered> restore_fact(Mind& mind, std::string_view typed, Task& task, bool keeps_both) {
  return rule_on(mind, typed, task, [&](const Item& fact) -> Result<Draft> {
    Store& store = mind.store();
    if (fact.row.status != Status::superseded) {
      return fail(Errc::invalid_input,
                  "{0} has not been replaced. `keepstone fact confirm {0}` vouches for it.",
                  fact.id().brief());
    }
    Draft draft = repeat_of(fact);
    for (const Item& other : TRY(history_of(store, Scope::everything(), fact, task))) {
      if (other.row.status == Status::superseded) continue;
      if (wording_of(store, other.body) == wording_of(store, fact.body)) {
        return fail(Errc::invalid_input, "The same words stand already, as {}.",
                    other.id().brief());
      }
      if (!keeps_both) supersede(draft, other);
    }
    if (!keeps_both) supersede(draft, fact);
    return draft;
  });
}

Result<void> withdraw_deleted(Store& store, Recorder& recorder, const Item& older,
                              std::string_view text_now) {
  const Items items(store, Scope::everything());
  for (const Position position : TRY(referrers(store, older.id(), RefType::derived_from))) {
    const auto row = TRY(items.at(position));
    if (!row || row->kind != Kind::fact || row->status == Status::superseded) continue;
    const Item fact = TRY(items.load(*row));
    if (!is_distilled(fact.body) || fact.body.interpretation == Interpretation::user_confirmed ||
        importance_of(fact.body) == Importance::deprecated ||
        text_now.contains(cited_in(older, fact).of(older.text())))
      continue;
    Draft draft = repeat_of(fact);
    draft.body.set(field::kImportance,
                   std::string(kImportanceNames[std::to_underlying(Importance::deprecated)]));
    supersede(draft, fact);
    TRY(recorder.record(std::move(draft)));
  }
  return {};
}

Result<std::int64_t> compact_groups(Mind& mind, Task& task) {
  Store& store = mind.store();
  const Items items(store, Scope::everything());
  std::vector<Position> due;
  {
    const Transaction snapshot = TRY(mind.read());
    for (const Position position : TRY(store.db.integers(
             "SELECT DISTINCT position FROM refs JOIN items USING (position) WHERE type = ? AND "
             "kind = ? AND status = ?",
             {std::to_underlying(RefType::supersedes), std::to_underlying(Kind::fact),
              std::to_underlying(Status::current)}))) {
      if (TRY(count_p_frames(store, TRY(store.log.read_envelope(position)))) >= kLongestGroup)
        due.push_back(position);
    }
  }
  std::int64_t compacted = 0;
  if (due.empty()) return compacted;
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    for (const Position position : due) {
      const auto row = TRY(items.at(position));
      if (!row || row->status != Status::current) continue;
      const Item last = TRY(items.load(*row));
      Draft draft = repeat_of(last);
      supersede(draft, last);
      draft.refs.push_back({RefType::compacts, last.id()});
      TRY(recorder.record(std::move(draft)));
      ++compacted;
    }
    return {};
  }));
  return compacted;
}

}  // namespace keepstone
