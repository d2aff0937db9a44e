#include "assistant/trace.h"

namespace keepstone {

Result<void> record_stage(Store& store, Recorder& recorder, const Id& trace, StageNote note) {
  note.rests_on.push_back(trace);
  if (!TRY(are_all_kept(store, note.rests_on))) note.text.clear();
  Draft draft = draft_noting(kStageEvent, std::move(note.text), note.rests_on);
  draft.body.set(field::kStage, std::string(kStageNames[std::to_underlying(note.stage)]));
  draft.body.set(field::kTrace, trace.text());
  draft.body.set(field::kItems, ids_as_field(note.items));
  TRY(recorder.record(std::move(draft)));
  return {};
}

Result<Trace> read_trace(Store& store, Scope scope, std::string_view typed) {
  static constexpr std::array kTypes = {name_of(Kind::message), kStageEvent, kPlanEvent};
  constexpr std::string_view kWanted = "a turn of the chat. `keepstone assistant turns` lists them";
  const Noted named = TRY(find_noted(store, typed, kTypes, kWanted));
  const Id id = Id::parse(named.body.field(field::kTrace)).value_or(named.id());
  Trace trace{.question = TRY(Items(store, scope).get(id.text()))};
  if (trace.question.body.field(field::kConversation) != kChatConversation)
    return fail(Errc::not_found, "That is not the id of {}.", kWanted);
  const auto is_of_it = [&](const Noted& each) {
    return each.body.field(field::kTrace) == id.text();
  };
  for (Noted& stage : TRY(noted_under(store, id, kStageEvent))) {
    if (is_of_it(stage) && TRY(is_within(store, scope, stage.envelope)))
      trace.stages.push_back(std::move(stage));
  }
  for (const Noted& message : TRY(noted_under(store, id, name_of(Kind::message)))) {
    auto answer = is_of_it(message) ? TRY(item_with_id(store, scope, message.id())) : std::nullopt;
    if (answer) trace.answers.push_back(std::move(*answer));
  }
  return trace;
}

}  // namespace keepstone
