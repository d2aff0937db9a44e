#include <cmath>

#include "api/assistant_json.h"
#include "api/assisting.h"
#include "api/item_json.h"
#include "api/observing.h"
#include "api/speech.h"
#include "api/table.h"
#include "assistant/turn.h"
#include "senses/utterances.h"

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

Result<Json> answer_text(Call& call, const std::string& text) {
  const auto began = std::chrono::steady_clock::now();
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

Result<std::string> question_in_audio(Call& call) {
  constexpr std::int64_t kLongestQuestion = 600;
  const Whisper whisper = TRY(chosen_whisper(call.home, "en"));
  const Path file = absolute_path(call.request.text("audio"));
  const Audio audio = TRY(read_audio(file, kLongestQuestion));
  call.session.release(call.task);
  std::string heard = TRY(whisper.transcribe(utterances_in(audio), call.task));
  if (!heard.empty()) return heard;
  return fail(Errc::invalid_input, "No speech was heard in {}. Record it again.", file.string());
}

Result<Path> place_for_audio(const Request& request) {
  Path file = absolute_path(request.text("audio_out"));
  if (file.extension() != ".wav" || !path_exists(file.parent_path()))
    return fail(Errc::usage, "--audio-out takes a .wav file, in a folder that exists.");
  if (request.has("audio") && real_path(absolute_path(request.text("audio"))) == real_path(file))
    return fail(Errc::usage, "--audio-out would replace the question. Name another file.");
  return file;
}

Result<Json> run_chat(Call& call) {
  const Request& request = call.request;
  if (request.flag("voice") || request.flag("take_turns"))
    return fail(Errc::usage, "--voice opens a conversation, and --take-turns goes with it.");
  const bool hears = request.has("audio");
  const bool speaks = request.has("audio_out");
  if (!hears && !speaks) return answer_text(call, well_formed(request.text("text")));
  if (hears == request.has("text"))
    return fail(Errc::usage, "Give a text or --audio, and not both.");
  TRY(require_speech_consent(call.session, kAudioFileSensor, call.task));
  // What would stop the answer from being spoken is found before the turn is stored.
  const Path out = speaks ? TRY(place_for_audio(request)) : Path();
  const Piper piper = speaks ? TRY(chosen_piper(call.home)) : Piper();
  const std::string text = hears ? TRY(question_in_audio(call)) : well_formed(request.text("text"));
  Json reply = TRY(answer_text(call, text));
  if (hears) reply["heard"] = text;
  if (!speaks) return reply;
  const Result<void> written =
      piper.record(text_at(reply, "text"), call.task).and_then([&](const std::string& wav) {
        return replace_file(out, wav);
      });
  // The turn has been taken, so its answer is still given.
  if (!written) reply.update(to_json(written.error()));
  return reply;
}

}  // namespace

Operation chat_operation() {
  return {.name = "chat",
          .summary = "Talk with an AI that has your memory",
          .details =
              "With no text it opens the conversation, which never ends. Answers cite ids, a claim "
              "about you that memory does not support is marked, and a command runs only after "
              "your yes.",
          .examples = {{"chat \"Where did I leave off with the kitchen?\"", "One turn"},
                       {"chat \"Remind me tomorrow at 9 to call the vet\"", ""},
                       {"chat --voice", "Talk and listen; `keepstone voice` sets it up"}},
          .parameters = {{"text", Type::text, "TEXT", "What to say", Place::sentence},
                         {"think", Type::flag, "", "Have it form and check hypotheses first"},
                         {.name = "voice",
                          .type = Type::flag,
                          .about = "Talk through the microphone and the loudspeaker",
                          .is_local_only = true},
                         {.name = "take_turns",
                          .type = Type::flag,
                          .about = "With --voice: do not listen during an answer",
                          .is_local_only = true},
                         {.name = "audio",
                          .placeholder = "FILE",
                          .about = "A spoken question, in place of the text",
                          .is_local_only = true},
                         {.name = "audio_out",
                          .placeholder = "FILE",
                          .about = "Also write the answer, spoken, to this .wav",
                          .is_local_only = true}},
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
