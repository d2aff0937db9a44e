#include <cmath>

#include "api/assistant_json.h"
#include "api/assisting.h"
#include "api/item_json.h"
#include "api/observing.h"
#include "api/table.h"
#include "assistant/turn.h"

namespace keepstone {
namespace {

Result<Json> turn_json(Call& call, Mind& mind, const TurnTaken& taken, const std::string& model) {
  Json plan;
  if (taken.plan) {
    const Transaction snapshot = TRY(mind.read());
    plan = TRY(plan_json(mind.store(), call.scope, *taken.plan));
  }
  return Json{{"text", taken.spoken.text},
              {"sources", to_json(taken.sources)},
              {"cited", to_json(taken.spoken.cited)},
              {"trace", taken.trace.text()},
              {"answer", id_or_null(taken.answer)},
              {"model", model},
              {"unverified", taken.spoken.unverified},
              {"is_unknown", taken.spoken.is_unknown},
              {"stopped", taken.spoken.is_stopped},
              {"plan", plan},
              {"reminders", bonds_json(taken.reminders)}};
}

Result<Json> run_chat(Call& call) {
  const auto began = std::chrono::steady_clock::now();
  const std::string text = well_formed(call.request.text("text"));
  TRY(check_turn(text));
  // With no model this fails and says what to do, before a mind is made.
  if (!call.home.chat_model().is_chosen()) TRY(call.home.chat_model().lease({}, call.task));
  Mind& mind = *TRY(call.session.mind_or_new(call.task));
  double model_ms = 0;
  Json reply = TRY(change_with_assistant(call, mind, [&]() -> Result<Json> {
    const ChatLease model = TRY(lease_chat_model(call, mind));
    Assistant assistant = assistant_for(call, mind);
    assistant.look_at_windows = [&] {
      std::string windows = windows_for_assistant(mind.files());
      if (windows.empty() || model.reach() == Privacy::restricted) return windows;
      call.task.notice(
          "Window titles go only to a model on this machine. Choose one with `keepstone "
          "chatmodel`.");
      return std::string();
    };
    const TurnTaken taken = TRY(take_turn(assistant, *model, text, call.request.flag("think")));
    model_ms = taken.model_ms;
    return turn_json(call, mind, taken, model->name());
  }));
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - began;
  reply["timing"] = {{"own_ms", std::llround(took.count() - model_ms)},
                     {"model_ms", std::llround(model_ms)}};
  return reply;
}

}  // namespace

Operation chat_operation() {
  return {.name = "chat",
          .summary = "Talk with an AI that has your memory",
          .details =
              "With no text it opens the conversation, which never ends. Answers cite ids, a claim "
              "about you that "
              "memory does not support is marked, and a command runs only after your yes.",
          .examples = {{"chat \"Where did I leave off with the kitchen?\"", "One turn"},
                       {"chat \"Remind me tomorrow at 9 to call the vet\"", ""}},
          .parameters = {{"text", Type::text, "TEXT", "What to say", Place::sentence},
                         {"think", Type::flag, "", "Have it form and check hypotheses first"}},
          .outputs = {{"text", kString},
                      {"sources", kArray},
                      {"cited", kArray},
                      {"trace", kString},
                      {"model", kString},
                      {"unverified", kArray},
                      {"is_unknown", kBoolean},
                      {"stopped", kBoolean},
                      {"reminders", kArray},
                      {"timing", kObject}},
          .permission = Permission::owner,
          .takes_batches = true,
          .handler = run_chat};
}

}  // namespace keepstone
