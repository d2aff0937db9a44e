#include "api/speech.h"
#include "api/table.h"
#include "senses/speech_models.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 3> kVoiceActions = {"show", "use", "download"};

Result<void> choose_for_speech(Call& call, const std::string& name, SpeechChoice& choice) {
  const ModelStore& store = call.home.model_store();
  const SpeechModel* model = find_speech_model(name);
  if (model == nullptr) {
    const Path file = absolute_path(name);
    if (size_on_disk(file) == 0 || (file.extension() != ".bin" && file.extension() != ".onnx")) {
      return fail(Errc::not_found,
                  "Name a model that `keepstone voice` lists, a ggml .bin file or a Piper .onnx "
                  "file.");
    }
    (file.extension() == ".onnx" ? choice.voice : choice.model) = file.string();
    return choice.save(call.home);
  }
  if (call.request.text("action") == "download") {
    TRY(model->download(store, call.task).transform_error([&](const Error& cause) {
      return Error{cause.code == Errc::io ? Errc::model_unavailable : cause.code,
                   fmt("{0} is not fully downloaded: {1} Run `keepstone voice download {0}` to go "
                       "on from there.",
                       name, cause.message)};
    }));
  }
  if (!model->is_in(store)) {
    return fail(Errc::model_unavailable,
                "{0} is not downloaded. `keepstone voice download {0}` fetches it.", name);
  }
  (model->is_voice ? choice.voice : choice.model) = name;
  return choice.save(call.home);
}

Json what_speech_lacks(const Home& home) {
  Json missing = Json::array();
  const auto note = [&](const auto& found) {
    if (!found && !std::ranges::contains(missing, Json(found.error().message)))
      missing.push_back(found.error().message);
  };
  note(find_whisper());
  note(chosen_whisper(home, ""));
  note(find_piper());
  note(chosen_piper(home));
  note(find_recorder());
  note(find_player(kSpeechRate));
  return missing;
}

Result<Json> run_voice(Call& call) {
  const std::string action = call.request.text("action");
  std::vector<std::string> names = call.request.texts("names");
  if (action != "download" && (action == "use") == names.empty())
    return fail(Errc::usage, "Use `voice`, `voice use NAME` or `voice download [NAME]`.");
  SpeechChoice choice = TRY(SpeechChoice::load(call.home));
  if (action == "download" && names.empty()) names = {choice.model, choice.voice};
  for (const std::string& name : names) TRY(choose_for_speech(call, name, choice));

  Json offers = Json::array();
  for (const SpeechModel& model : speech_models()) {
    offers.push_back({{"name", model.name},
                      {"about", model.source.about},
                      {"bytes", model.source.size()},
                      {"is_here", model.is_in(call.home.model_store())}});
  }
  return Json{{"model", choice.model},
              {"voice", choice.voice},
              {"offers", offers},
              {"missing", what_speech_lacks(call.home)}};
}

}  // namespace

Operation voice_operation() {
  return {
      .name = "voice",
      .summary = "Set up speech, for chat --voice and for importing audio",
      .details =
          "It shows the chosen Whisper model and Piper voice, and what is still to be "
          "installed. Only download fetches anything. Speech runs on this machine, and "
          "only with the consent sensors.",
      .examples = {{"voice download", "Fetch the chosen model and voice"},
                   {"voice download whisper-small", "Fetch it, and choose it"},
                   {"voice use ~/voices/de_DE-thorsten-medium.onnx", "A file of your own"}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do",
                      .place = Place::argument,
                      .choices = kVoiceActions},
                     {"names", Type::texts, "NAME", "A model, a voice, or the file of one",
                      Place::argument}},
      .outputs = {{"model", kString}, {"voice", kString}, {"offers", kArray}, {"missing", kArray}},
      .permission = Permission::owner,
      .target = Target::none,
      .is_local_only = true,
      .handler = run_voice};
}

}  // namespace keepstone
