#include "senses/utterances.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace keepstone {
namespace {

/// 30 ms, which holds two periods of the lowest voice.
constexpr std::size_t kUtteranceFrame = 480;
constexpr std::size_t kFramesOfBackground = 100;
constexpr int kPitchedFramesOfSpeech = 4;
constexpr int kQuietFramesOfAnEnd = 27;
constexpr std::size_t kUtteranceLeadIn = kSpeechRate / 2;
constexpr std::size_t kLongestUtterance = 120UZ * kSpeechRate;
constexpr float kFaintestSpeech = 0.002F;
constexpr float kSpeechOverBackground = 2.5F;

float dot_of_samples(std::span<const float> one, std::span<const float> other) {
  return std::transform_reduce(one.begin(), one.end(), other.begin(), 0.0F);
}

/// Whether it repeats at 70 to 400 Hz. A rumble is like itself at every short lag, so the likeness
/// has to have fallen away first.
bool has_a_pitch(std::span<const float> frame) {
  constexpr std::size_t kShortestPeriod = kSpeechRate / 400;
  constexpr std::size_t kLongestPeriod = kSpeechRate / 70;
  constexpr float kAlike = 0.65F;
  bool has_fallen = false;
  for (std::size_t lag = 2; lag <= kLongestPeriod; lag += 2) {
    const auto early = frame.first(frame.size() - lag);
    const auto late = frame.subspan(lag);
    const float likeness = dot_of_samples(early, late);
    has_fallen = has_fallen || likeness < 0;
    if (has_fallen && lag >= kShortestPeriod &&
        likeness > kAlike * std::sqrt(dot_of_samples(early, early) * dot_of_samples(late, late)))
      return true;
  }
  return false;
}

}  // namespace

bool UtteranceFinder::is_in_speech() const { return pitched_frames_ >= kPitchedFramesOfSpeech; }

bool UtteranceFinder::is_loud(std::span<const float> frame) {
  const float level = std::sqrt(dot_of_samples(frame, frame) / kUtteranceFrame);
  levels_.push_back(level);
  if (levels_.size() > kFramesOfBackground) levels_.pop_front();
  return level > std::max(kFaintestSpeech, kSpeechOverBackground * std::ranges::min(levels_));
}

std::vector<Audio> UtteranceFinder::hear(std::span<const float> samples) {
  std::vector<Audio> found;
  for (const float sample : samples) {
    frame_.push_back(sample);
    if (frame_.size() < kUtteranceFrame) continue;
    kept_.append_range(frame_);
    // Cheap microphones add a constant.
    const float offset = std::reduce(frame_.begin(), frame_.end()) / kUtteranceFrame;
    for (float& each : frame_) each -= offset;
    if (is_loud(frame_)) {
      quiet_frames_ = 0;
      if (!is_in_speech() && has_a_pitch(frame_)) ++pitched_frames_;
    } else {
      quiet_frames_ = std::min(quiet_frames_ + 1, kQuietFramesOfAnEnd);
    }
    frame_.clear();
    const bool has_ended =
        quiet_frames_ == kQuietFramesOfAnEnd || kept_.size() >= kLongestUtterance;
    if (has_ended && is_in_speech()) found.push_back(finish());
    if (has_ended) pitched_frames_ = 0;
    if (pitched_frames_ == 0 && kept_.size() > kUtteranceLeadIn)
      kept_.erase(kept_.begin(), kept_.end() - kUtteranceLeadIn);
  }
  return found;
}

Audio UtteranceFinder::finish() {
  Audio last = std::exchange(kept_, {});
  if (!is_in_speech()) last.clear();
  pitched_frames_ = 0;
  return last;
}

std::vector<Audio> utterances_in(std::span<const float> audio) {
  UtteranceFinder finder;
  std::vector<Audio> found = finder.hear(audio);
  if (finder.is_in_speech()) found.push_back(finder.finish());
  return found;
}

}  // namespace keepstone
