#include "facts/promotion.h"

#include "memory/items.h"
#include "memory/succession.h"

namespace keepstone {

Result<void> check_promotion(const Item& procedure, MindScope from, MindScope to) {
  const std::string id = procedure.id().brief();
  if (procedure.row.kind != Kind::procedure) {
    return fail(Errc::invalid_input,
                "{} is a {}, and only a procedure is promoted. See `keepstone move`.", id,
                name_of(procedure.row.kind));
  }
  if (procedure.row.status == Status::superseded)
    return fail(Errc::invalid_input, "{} has been replaced. Promote its newest version.", id);
  if (procedure.row.is_flagged)
    return fail(Errc::invalid_input, "{0} is flagged. Read it, then run `keepstone unflag {0}`.",
                id);
  if (to <= from) {
    return fail(
        Errc::invalid_input,
        "A procedure goes up the scopes (personal, workspace, team, enterprise), and this is "
        "from {} to {}. Name a wider mind, or use `keepstone move`.",
        name_of(from), name_of(to));
  }
  return {};
}

Result<Id> adopt_procedure(Mind& mind, const Item& procedure, MindScope from, Task& task) {
  Draft draft{.type = name_of(Kind::procedure), .body = procedure.body};
  draft.body.interpretation = Interpretation::user_confirmed;
  draft.body.consent_policy_ids.clear();
  draft.body.content.erase(std::string(field::kFlag));
  draft.body.set("promoted_from", std::string(name_of(from)));
  Id id;
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    const Items items(mind.store(), Scope::everything());
    const std::vector<ItemRow> same = TRY(items.worded(wording_of(mind.store(), draft.body)));
    const auto twin = std::ranges::find(same, Kind::procedure, &ItemRow::kind);
    if (twin != same.end()) task.notice("That mind had this procedure already.");
    id = twin != same.end() ? TRY(items.load(*twin)).id()
                            : TRY(recorder.record(std::move(draft))).envelope.id;
    return {};
  }));
  return id;
}

}  // namespace keepstone
