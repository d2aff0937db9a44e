#include "senses/voiced.h"

#include <algorithm>
#include <numeric>

namespace keepstone {

double mean_power(std::span<const float> audio) {
  if (audio.empty()) return 0;
  return std::inner_product(audio.begin(), audio.end(), audio.begin(), 0.0) /
         static_cast<double>(audio.size());
}

Audio voiced_part(std::span<const float> audio) {
  constexpr std::size_t kStep = kSpeechRate * 30 / 1000;
  // In steps. Soft consonants lie beside the loud vowels.
  constexpr std::size_t kMargin = 3;
  std::vector<double> powers;
  for (std::size_t start = 0; start + kStep <= audio.size(); start += kStep)
    powers.push_back(mean_power(audio.subspan(start, kStep)));
  if (powers.empty()) return {};
  std::vector<double> sorted = powers;
  std::ranges::sort(sorted);
  // 6 dB over the background, within 30 dB of the loud parts, and over -65 dB of full scale.
  const double least =
      std::max({4 * sorted[sorted.size() / 10], sorted[sorted.size() * 19 / 20] / 1000, 3e-7});

  Audio voiced;
  for (std::size_t step = 0; step < powers.size(); ++step) {
    const std::size_t from = step - std::min(step, kMargin);
    const auto near = std::span(powers).first(std::min(powers.size(), step + kMargin + 1));
    // Two steps, so that a click does not count.
    if (std::ranges::count_if(near.subspan(from), [&](double power) { return power > least; }) > 1)
      voiced.append_range(audio.subspan(step * kStep, kStep));
  }
  return voiced;
}

}  // namespace keepstone
