#include "api/speech.h"

#include "api/routing.h"
#include "base/json.h"
#include "senses/speech_models.h"

namespace keepstone {
namespace {

Path speech_choice_file(const Home& home) { return home.path() / "voice.json"; }

Result<Path> speech_model_file(const Home& home, const std::string& choice) {
  const SpeechModel* model = find_speech_model(choice);
  if (model == nullptr) {
    if (path_exists(choice)) return choice;
    return fail(Errc::model_unavailable, "{} is gone. Choose another with `keepstone voice use`.",
                choice);
  }
  if (model->is_in(home.model_store())) return model->file_in(home.model_store());
  return fail(Errc::model_unavailable,
              "{0} is not downloaded. `keepstone voice download {0}` fetches its {1}.", choice,
              format_size(model->source.size()));
}

}  // namespace

Result<void> require_speech_consent(Session& session, std::string_view sensor, Task& task) {
  if (TRY(policy_of(session, task)).allows(ConsentKind::sensors, sensor)) return {};
  return fail(Errc::forbidden,
              "Speech is off until you consent. Run `keepstone consent grant sensors --for {} "
              "--purpose TEXT --mind {}`.",
              sensor, session.files().name);
}

Result<SpeechChoice> SpeechChoice::load(const Home& home) {
  const Path file = speech_choice_file(home);
  if (!path_exists(file)) return SpeechChoice{std::string(kUsualWhisper), std::string(kUsualVoice)};
  const Json saved = parse_json(TRY(read_file(file))).value_or(Json());
  SpeechChoice choice{std::string(text_at(saved, "model")), std::string(text_at(saved, "voice"))};
  if (choice.model.empty() || choice.voice.empty()) {
    return fail(Errc::invalid_settings,
                "{} is damaged. Remove it, and choose again with `keepstone voice use`.",
                file.string());
  }
  return choice;
}

Result<void> SpeechChoice::save(const Home& home) const {
  TRY(create_private_folder(home.path()));
  return replace_file(speech_choice_file(home),
                      to_line({{"model", model}, {"voice", voice}}) + "\n");
}

Result<Whisper> chosen_whisper(const Home& home, std::string_view usual_language) {
  const std::string choice = TRY(SpeechChoice::load(home)).model;
  std::string program = TRY(find_whisper());
  Path model = TRY(speech_model_file(home, choice));
  return Whisper{std::move(program), std::move(model), Path(choice).filename().string(),
                 environment("KEEPSTONE_SPEECH_LANGUAGE").value_or(std::string(usual_language))};
}

Result<Piper> chosen_piper(const Home& home) {
  const std::string choice = TRY(SpeechChoice::load(home)).voice;
  return Piper::with_voice(TRY(speech_model_file(home, choice)));
}

}  // namespace keepstone
