#pragma once

#include <atomic>
#include <optional>
#include <string>

#include "base/task.h"
#include "senses/sound_programs.h"
#include "senses/spoken_text.h"

namespace keepstone {

/// Text to speech, by Piper as a separate program. The text goes to its standard input.
struct Piper {
  std::string program;
  Path voice;
  int rate = 0;

  /// `voice` is an .onnx file, with its .onnx.json beside it.
  [[nodiscard]] static Result<Piper> with_voice(const Path& voice);

  /// An answer as a WAV file's bytes.
  [[nodiscard]] Result<std::string> record(std::string_view answer, const Task& task) const;
};

/// Says one answer aloud, each sentence as soon as it is whole. Destroying it silences it.
class Narration {
 public:
  /// Piper takes a moment to load, so start this before the answer is wanted.
  [[nodiscard]] static Result<Narration> start(const Piper& piper, SoundCommand player);

  void add(std::string_view piece) { say(text_.add(piece)); }
  /// Waits until all has been heard, or `stop` is set.
  [[nodiscard]] Result<void> finish(const std::atomic<bool>& stop);

  [[nodiscard]] const std::string& said() const { return said_; }

 private:
  Narration(Piper piper, SoundProgram running, File words, File sound, SoundCommand player)
      : piper_(std::move(piper)),
        running_(std::move(running)),
        words_(std::move(words)),
        sound_(std::move(sound)),
        player_command_(std::move(player)) {}

  void say(std::string_view sentences);

  Piper piper_;
  SoundProgram running_;
  std::optional<File> words_;
  std::optional<File> sound_;
  SoundCommand player_command_;
  std::optional<SoundProgram> player_;
  SpokenText text_;
  std::string said_;
  std::optional<Error> fault_;
};

}  // namespace keepstone
