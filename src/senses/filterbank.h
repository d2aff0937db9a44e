#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace keepstone {

inline constexpr std::size_t kKaldiBins = 80;
inline constexpr std::size_t kSlaneyBins = 40;

// Both take audio at `kSpeechRate`, and give the bins of a 25 ms frame every 10 ms, frame by frame.

/// Kaldi's log filterbank as WeSpeaker sets it: 16-bit scale, a Hamming window, no dither, and
/// whole frames only.
[[nodiscard]] std::vector<float> kaldi_filterbank(std::span<const float> audio);

/// librosa's mel power spectrogram: centred frames, a Hann window and Slaney's filters.
[[nodiscard]] std::vector<float> slaney_filterbank(std::span<const float> audio);

}  // namespace keepstone
