#pragma once

#include <span>

#include "models/model_store.h"

namespace keepstone {

/// A Whisper model or a Piper voice that can be downloaded by name.
struct SpeechModel {
  std::string_view name;
  bool is_voice = false;
  CatalogModel source;

  /// What the program is given. It exists only once it is whole.
  [[nodiscard]] Path file_in(const ModelStore& store) const;
  [[nodiscard]] bool is_in(const ModelStore& store) const;
  /// For Whisper, this converts the publisher's weights and then removes them.
  [[nodiscard]] Result<void> download(const ModelStore& store, const Task& task) const;
};

inline constexpr std::string_view kUsualWhisper = "whisper-base";
inline constexpr std::string_view kUsualVoice = "en_US-ljspeech-medium";

[[nodiscard]] std::span<const SpeechModel> speech_models();
/// Null if there is none.
[[nodiscard]] const SpeechModel* find_speech_model(std::string_view name);

}  // namespace keepstone
