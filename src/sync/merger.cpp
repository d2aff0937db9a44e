#include "sync/merger.h"

#include "memory/backlog.h"
#include "memory/items.h"
#include "memory/succession.h"

namespace keepstone {

std::optional<Fields> merger_stamp(const Roster& roster, const PublicKey& own) {
  if (!roster.is_merger(own)) return std::nullopt;
  if (roster.lease() == nullptr) return Fields();
  return Fields{{std::string(kEpochExtension), std::to_string(roster.lease()->epoch)}};
}

Result<std::optional<MergerRole>> MergerRole::take_or_submit(Mind& mind, Task& task) {
  const PublicKey own = TRY(mind.signing_key(task)).public_key();
  bool has_asked = false;
  {
    const Transaction snapshot = TRY(mind.read());
    const Roster roster = TRY(Roster::load(mind.store().db));
    std::vector<Id> submissions = TRY(open_submissions(mind.store()));
    has_asked = !submissions.empty();
    if (auto stamp = merger_stamp(roster, own))
      return MergerRole(mind, std::move(*stamp), std::move(submissions));
    task.notice(
        fmt("Only the merger, '{}', consolidates. It is asked to at the next sync, and its facts "
            "and pages come back by sync. If it is gone or was restored, or to give this device "
            "that role, run `keepstone device merger`.",
            roster.name_of(roster.lease()->holder)));
  }
  if (has_asked) return std::nullopt;
  TRY(mind.write(task, [](Recorder& recorder) -> Result<void> {
    TRY(recorder.record({.type = kSubmissionEvent}));
    return {};
  }));
  return std::nullopt;
}

Result<std::vector<Id>> open_submissions(Store& store) {
  std::vector<Id> ids;
  for (const Position position : TRY(open_records_of(store, kSubmissionEvent)))
    ids.push_back(TRY(store.log.read_envelope(position)).id);
  return ids;
}

Result<void> MergerRole::answer_submissions(Task& task) const {
  if (submissions_.empty()) return {};
  return mind_->write(task, [&](Recorder& recorder) -> Result<void> {
    Draft answer{.type = kProgressEvent};
    for (const Id& id : submissions_) answer.refs.push_back({RefType::supersedes, id});
    TRY(recorder.record(std::move(answer)));
    return {};
  });
}

Result<std::vector<Event>> stale_proposals(Store& store) {
  std::vector<Event> proposals;
  for (const Position position :
       TRY(store.db.integers("SELECT position FROM set_aside CROSS JOIN envelopes USING (position)"
                             " WHERE reason = ? AND type IN (?, ?) ORDER BY id",
                             {std::to_underlying(Authority::of_a_stale_merger), kPersonaEvent,
                              name_of(Kind::fact)}))) {
    Event event = TRY(store.log.read(position));
    if (!event.body || !TRY(referrers(store, event.envelope.id, RefType::supersedes)).empty())
      continue;
    if (event.envelope.type == kPersonaEvent ||
        TRY(Items(store, Scope::everything()).worded(wording_of(store, *event.body))).empty())
      proposals.push_back(std::move(event));
  }
  return proposals;
}

}  // namespace keepstone
