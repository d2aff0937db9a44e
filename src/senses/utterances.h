#pragma once

#include <deque>
#include <span>
#include <vector>

#include "senses/audio.h"

namespace keepstone {

/// Finds speech in a stream: sound that stands out from the last few seconds and has a pitch.
/// Whisper invents words for silence and noise, so it is given nothing else. What is found does
/// not depend on how the stream is cut into pieces.
class UtteranceFinder {
 public:
  /// The utterances that these samples complete, each with a little of the quiet around it.
  [[nodiscard]] std::vector<Audio> hear(std::span<const float> samples);
  /// The utterance that was under way, or else nothing.
  [[nodiscard]] Audio finish();

  [[nodiscard]] bool is_in_speech() const;

 private:
  [[nodiscard]] bool is_loud(std::span<const float> frame);

  Audio frame_;
  Audio kept_;
  std::deque<float> levels_;
  int pitched_frames_ = 0;
  int quiet_frames_ = 0;
};

[[nodiscard]] std::vector<Audio> utterances_in(std::span<const float> audio);

}  // namespace keepstone
