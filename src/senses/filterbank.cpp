#include "senses/filterbank.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <numeric>

#include "senses/audio.h"

namespace keepstone {
namespace {

constexpr std::size_t kMelFrame = 400;
constexpr std::size_t kMelHop = 160;
using MelFrame = std::array<double, kMelFrame>;

double turn_of(std::size_t step, std::size_t steps) {
  return 2 * std::numbers::pi * static_cast<double>(step) / static_cast<double>(steps);
}

/// Windows a frame, pads it to `points`, and sums its power under each filter. One of the two sizes
/// is no power of two, and a plain transform costs little beside a model.
class MelBank {
 public:
  template <class Window, class Weight>
  MelBank(std::size_t points, std::size_t bins, Window window, Weight weight)
      : lines_((points / 2) + 1), waves_(kMelFrame * 2 * lines_), filters_(bins * lines_) {
    for (std::size_t line = 0; line < lines_; ++line) {
      for (std::size_t i = 0; i < kMelFrame; ++i) {
        waves_[2 * ((i * lines_) + line)] = window(i) * std::cos(turn_of(line * i, points));
        waves_[(2 * ((i * lines_) + line)) + 1] = window(i) * std::sin(turn_of(line * i, points));
      }
      const double hertz = static_cast<double>(line * kSpeechRate) / static_cast<double>(points);
      for (std::size_t bin = 0; bin < bins; ++bin)
        filters_[(bin * lines_) + line] = weight(static_cast<double>(bin), hertz);
    }
  }

  void append(const MelFrame& frame, std::vector<float>& energies) const {
    std::vector<double> parts(2 * lines_);
    for (std::size_t i = 0; i < kMelFrame; ++i) {
      for (std::size_t j = 0; j < parts.size(); ++j)
        parts[j] += frame[i] * waves_[(i * parts.size()) + j];
    }
    for (std::size_t start = 0; start < filters_.size(); start += lines_) {
      double sum = 0;
      for (std::size_t line = 0; line < lines_; ++line) {
        const double real = parts[2 * line];
        const double imaginary = parts[(2 * line) + 1];
        sum += filters_[start + line] * ((real * real) + (imaginary * imaginary));
      }
      energies.push_back(static_cast<float>(sum));
    }
  }

 private:
  std::size_t lines_;
  std::vector<double> waves_;
  std::vector<double> filters_;
};

double mel_triangle(double at, double left, double peak, double right) {
  return std::max(0.0, std::min((at - left) / (peak - left), (right - at) / (right - peak)));
}

double kaldi_weight(double bin, double hertz) {
  const auto mel = [](double of) { return std::log1p(of / 700); };
  const double step = (mel(kSpeechRate / 2.0) - mel(20)) / (kKaldiBins + 1);
  const double left = mel(20) + (bin * step);
  return mel_triangle(mel(hertz), left, left + step, left + (2 * step));
}

double slaney_weight(double bin, double hertz) {
  // Linear up to 1 kHz, which is 15 mels, and then 27 mels to each factor of 6.4.
  const double top = 15 + (27 * std::log(kSpeechRate / 2000.0) / std::log(6.4));
  const auto edge = [&](double number) {
    const double mel = top * number / (kSlaneyBins + 1);
    return 1000 * (mel < 15 ? mel / 15 : std::pow(6.4, (mel - 15) / 27));
  };
  return mel_triangle(hertz, edge(bin), edge(bin + 1), edge(bin + 2)) * 2 /
         (edge(bin + 2) - edge(bin));
}

}  // namespace

std::vector<float> kaldi_filterbank(std::span<const float> audio) {
  constexpr double kEmphasis = 0.97;
  const MelBank bank(
      512, kKaldiBins,
      [](std::size_t i) { return 0.54 - (0.46 * std::cos(turn_of(i, kMelFrame - 1))); },
      kaldi_weight);
  std::vector<float> energies;
  for (std::size_t start = 0; start + kMelFrame <= audio.size(); start += kMelHop) {
    const auto samples = audio.subspan(start, kMelFrame);
    const double mean = std::accumulate(samples.begin(), samples.end(), 0.0) / kMelFrame;
    MelFrame frame{};
    for (std::size_t i = 0; i < kMelFrame; ++i)
      frame[i] = 32768 * (samples[i] - mean - (kEmphasis * (samples[i == 0 ? 0 : i - 1] - mean)));
    bank.append(frame, energies);
  }
  for (float& energy : energies)
    energy = std::log(std::max(energy, std::numeric_limits<float>::epsilon()));
  return energies;
}

std::vector<float> slaney_filterbank(std::span<const float> audio) {
  const MelBank bank(
      kMelFrame, kSlaneyBins,
      [](std::size_t i) { return 0.5 - (0.5 * std::cos(turn_of(i, kMelFrame))); }, slaney_weight);
  Audio padded(audio.size() + kMelFrame);
  std::ranges::copy(audio, padded.begin() + kMelFrame / 2);
  std::vector<float> energies;
  for (std::size_t start = 0; start <= audio.size(); start += kMelHop) {
    MelFrame frame{};
    std::ranges::copy(std::span(padded).subspan(start, kMelFrame), frame.begin());
    bank.append(frame, energies);
  }
  return energies;
}

}  // namespace keepstone
