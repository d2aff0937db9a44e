#include "memory/clearance.h"

#include "memory/items.h"

namespace keepstone {

Result<std::vector<Id>> clear_flags(Mind& mind, const std::vector<std::string>& ids, Task& task) {
  std::vector<Id> cleared;
  TRY(mind.write(task, [&](Recorder& recorder) -> Result<void> {
    Draft clearance{.type = kClearanceEvent};
    for (const std::string& typed : ids) {
      const Item item = TRY(Items(mind.store(), Scope::everything()).get(typed));
      if (!item.row.is_flagged) {
        return fail(Errc::invalid_input,
                    "{} is not flagged. `keepstone list --flagged` shows what is.",
                    item.id().text());
      }
      clearance.refs.push_back({RefType::links, item.id()});
    }
    cleared = TRY(recorder.record(std::move(clearance))).envelope.targets(RefType::links);
    return {};
  }));
  return cleared;
}

}  // namespace keepstone
