#include "memory/decisions.h"

namespace keepstone {
namespace {

constexpr std::string_view kScopeField = "scope";

}  // namespace

Result<std::vector<Event>> decisions_of(Store& store, std::string_view type) {
  std::vector<Event> decisions;
  for (const Position position :
       TRY(store.db.integers("SELECT position FROM decisions ORDER BY clock, writer"))) {
    Event event = TRY(store.log.read(position));
    if (event.envelope.type == type && event.body) decisions.push_back(std::move(event));
  }
  return decisions;
}

Result<MindScope> scope_of(Mind& mind) {
  const Transaction snapshot = TRY(mind.read());
  MindScope scope = mind.files().name == kPersonalMind ? MindScope::personal : MindScope::workspace;
  for (const Event& event : TRY(decisions_of(mind.store(), kScopeEvent))) {
    const auto* name = std::ranges::find(kMindScopeNames, event.body->field(kScopeField));
    if (name != kMindScopeNames.end())
      scope = static_cast<MindScope>(name - kMindScopeNames.begin());
  }
  return scope;
}

Result<void> declare_scope(Mind& mind, MindScope scope, Task& task) {
  return mind.write(task, [&](Recorder& recorder) -> Result<void> {
    Draft draft{.type = kScopeEvent};
    draft.body.set(kScopeField, std::string(name_of(scope)));
    TRY(recorder.record(std::move(draft)));
    return {};
  });
}

}  // namespace keepstone
