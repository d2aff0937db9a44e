#pragma once

#include <span>
#include <string>

#include "base/task.h"
#include "senses/audio.h"

namespace keepstone {

/// Speech to text, by whisper.cpp as a separate program.
struct Whisper {
  std::string program;
  /// A ggml file, and the name that a transcript is marked with.
  Path model;
  std::string name;
  /// A code such as "de", or "auto".
  std::string language;

  /// What `utterances_in` found, as a paragraph for about each half minute. Empty if they hold no
  /// words.
  [[nodiscard]] Result<std::string> transcribe(std::span<const Audio> utterances,
                                               const Task& task) const;
};

/// Without what Whisper writes for other sounds, such as "[MUSIC]" and "(coughs)".
[[nodiscard]] std::string words_in_transcript(std::string_view transcript);

}  // namespace keepstone
