#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/result.h"

namespace keepstone {

inline constexpr int kSpeechRate = 16'000;

/// One channel at `kSpeechRate`, from -1 to 1.
using Audio = std::vector<float>;

/// WAV, FLAC, Ogg, Opus, MP3 or AIFF, at any rate and with any number of channels. Fails with
/// `invalid_input` for anything else, and with `too_large` past `most_seconds`.
[[nodiscard]] Result<Audio> decode_audio(std::string_view bytes, std::int64_t most_seconds);
[[nodiscard]] Result<Audio> read_audio(const Path& file, std::int64_t most_seconds);

/// As 16-bit samples.
[[nodiscard]] std::string encode_wav(std::span<const float> audio, int rate = kSpeechRate);

/// Reads 16-bit little-endian samples that have no header.
[[nodiscard]] Audio decode_samples(std::string_view bytes);

}  // namespace keepstone
