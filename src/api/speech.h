#pragma once

#include <string>

#include "api/session.h"
#include "senses/piper.h"
#include "senses/whisper.h"

// What the owner has allowed and chosen for speech.

namespace keepstone {

/// The subjects of the consent `sensors`: for live talk, and for audio files in or out.
inline constexpr std::string_view kMicrophoneSensor = "microphone";
inline constexpr std::string_view kAudioFileSensor = "audio";

/// Fails with `forbidden`, and the command that grants it.
[[nodiscard]] Result<void> require_speech_consent(Session& session, std::string_view sensor,
                                                  Task& task);

/// Each is the name of a `SpeechModel`, or the full path of the owner's own file.
struct SpeechChoice {
  std::string model;
  std::string voice;

  [[nodiscard]] static Result<SpeechChoice> load(const Home& home);
  [[nodiscard]] Result<void> save(const Home& home) const;
};

/// These download nothing. They fail with the next step if a program or a model is missing.
[[nodiscard]] Result<Whisper> chosen_whisper(const Home& home, std::string_view usual_language);
[[nodiscard]] Result<Piper> chosen_piper(const Home& home);

}  // namespace keepstone
