#pragma once

#include <span>

#include "senses/audio.h"

namespace keepstone {

/// The stretches that stand out from the recording's own background, joined. Empty for silence,
/// steady noise or a hum. It judges loudness alone, so music or clatter can pass.
[[nodiscard]] Audio voiced_part(std::span<const float> audio);

[[nodiscard]] double mean_power(std::span<const float> audio);

}  // namespace keepstone
