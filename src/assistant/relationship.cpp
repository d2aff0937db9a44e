#include "assistant/relationship.h"

#include "assistant/conversation.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostRemindersAtOnce = 10;
constexpr std::string_view kReminded = "reminded";

Result<std::vector<Bond>> bonds_in(Store& store, Scope scope, const std::vector<Noted>& events) {
  std::vector<Bond> bonds;
  for (const Noted& event : events) {
    const auto* kind = std::ranges::find(kBondKindNames, event.body.field("kind"));
    if (kind == kBondKindNames.end() || !TRY(is_within(store, scope, event.envelope))) continue;
    bonds.push_back({.kind = static_cast<BondKind>(kind - kBondKindNames.begin()),
                     .text = std::string(event.text()),
                     .due = parse_integer(event.body.field("due")),
                     .is_reminder = !event.body.field("reminder").empty(),
                     .is_open = event.envelope.type == kCommitmentEvent &&
                                TRY(is_still_open(store, event.id())),
                     .id = event.id(),
                     .at = event.envelope.recorded_at});
  }
  return bonds;
}

Result<std::vector<Bond>> due_by(Store& store, Time now) {
  std::vector<Bond> due = TRY(awaited_reminders(store));
  std::erase_if(due, [&](const Bond& bond) { return bond.due > now; });
  due.resize(std::min(due.size(), kMostRemindersAtOnce));
  return due;
}

}  // namespace

Result<Id> record_bond(Recorder& recorder, const Bond& bond, std::span<const Id> sources) {
  Draft draft = draft_noting(bond.kind == BondKind::commitment ? kCommitmentEvent : kBondEvent,
                             bond.text, sources);
  draft.body.set("kind", std::string(kBondKindNames[std::to_underlying(bond.kind)]));
  if (bond.due) draft.body.set("due", std::to_string(*bond.due));
  if (bond.is_reminder) draft.body.set("reminder", "1");
  // A phrase stays among the open records, which are those that each turn reads.
  const Id id = TRY(recorder.record(std::move(draft))).envelope.id;
  if (bond.kind != BondKind::commitment && bond.kind != BondKind::phrase)
    TRY(close_noted(recorder, id, "noted"));
  return id;
}

Result<std::vector<Bond>> read_bonds(Store& store, Scope scope) {
  std::vector<Noted> events = TRY(all_noted(store, kCommitmentEvent));
  events.append_range(TRY(all_noted(store, kBondEvent)));
  std::ranges::stable_sort(events, {}, [](const Noted& event) { return event.envelope.clock; });
  return bonds_in(store, scope, events);
}

Result<std::vector<Bond>> open_commitments(Store& store, Scope scope) {
  std::vector<Bond> bonds = TRY(bonds_in(store, scope, TRY(open_noted(store, kCommitmentEvent))));
  std::ranges::stable_sort(bonds, {},
                           [](const Bond& bond) { return bond.due.value_or(INT64_MAX); });
  return bonds;
}

Result<std::vector<Bond>> shared_phrases(Store& store, Scope scope) {
  return bonds_in(store, scope, TRY(open_noted(store, kBondEvent)));
}

Result<std::vector<Bond>> awaited_reminders(Store& store) {
  std::vector<Bond> awaited;
  for (Bond& bond : TRY(open_commitments(store, Scope::owner()))) {
    // Nothing rests on an open commitment but the giving of its reminder.
    if (bond.due && TRY(referrers(store, bond.id, RefType::derived_from)).empty())
      awaited.push_back(std::move(bond));
  }
  return awaited;
}

Result<std::vector<Bond>> deliver_reminders(Mind& mind, Task& task) {
  const Time now = mind.effects().now();
  std::vector<Bond> due;
  {
    const Transaction snapshot = TRY(mind.read());
    if (TRY(due_by(mind.store(), now)).empty()) return due;
  }
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    due = TRY(due_by(mind.store(), now));
    for (Bond& bond : due) {
      const Envelope commitment =
          TRY(mind.store().log.read_envelope(TRY(mind.store().log.find(bond.id)).value_or(0)));
      // Resting on the owner's own words too, it follows them into a stricter class.
      std::vector<Id> rests_on = commitment.targets(RefType::derived_from);
      rests_on.push_back(bond.id);
      TRY(recorder.record(assistants_turn(fmt("Reminder: {}", bond.text), {}, {}, rests_on, now)));
      if (bond.is_reminder) TRY(close_noted(recorder, bond.id, kReminded));
      bond.is_open = !bond.is_reminder;
    }
    return {};
  }));
  return due;
}

}  // namespace keepstone
