#include "senses/audio.h"

#include <sndfile.h>
#include <soxr.h>

#include <cmath>
#include <memory>
#include <numeric>

#include "base/bytes.h"
#include "base/text.h"

namespace keepstone {
namespace {

constexpr int kLowestRate = 4000;
constexpr int kHighestRate = 384'000;
constexpr sf_count_t kFramesAtOnce = 4096;

/// Bytes in memory, as libsndfile reads a file.
struct AudioBytes {
  std::string_view bytes;
  sf_count_t place = 0;

  static AudioBytes& of(void* self) { return *static_cast<AudioBytes*>(self); }
  static sf_count_t length(void* self) { return std::ssize(of(self).bytes); }
  static sf_count_t tell(void* self) { return of(self).place; }

  static sf_count_t seek(sf_count_t offset, int whence, void* self) {
    const sf_count_t size = length(self);
    sf_count_t from = whence == SEEK_END ? size : 0;
    if (whence == SEEK_CUR) from = tell(self);
    return of(self).place = from + std::clamp(offset, -from, size - from);
  }

  static sf_count_t read(void* into, sf_count_t count, void* self) {
    const auto copied = static_cast<sf_count_t>(of(self).bytes.copy(
        static_cast<char*>(into), static_cast<std::size_t>(std::max<sf_count_t>(count, 0)),
        static_cast<std::size_t>(tell(self))));
    of(self).place += copied;
    return copied;
  }
};

std::unexpected<Error> not_audio() {
  return fail(Errc::invalid_input,
              "That is not audio that Keepstone reads. Save it as WAV, FLAC, Ogg, Opus or MP3.");
}

/// Appends what the resampler makes of `samples`. With none, it appends what was still held back.
Result<void> resample_into(Audio& audio, soxr_t resampler, std::span<const float> samples) {
  std::array<float, 8 * kFramesAtOnce> made{};
  std::size_t count = 0;
  if (soxr_process(resampler, samples.empty() ? nullptr : samples.data(), samples.size(), nullptr,
                   made.data(), made.size(), &count) != nullptr)
    return not_audio();
  audio.append_range(std::span(made).first(count));
  return {};
}

}  // namespace

Result<Audio> decode_audio(std::string_view bytes, std::int64_t most_seconds) {
  AudioBytes source{bytes};
  SF_VIRTUAL_IO reading{AudioBytes::length, AudioBytes::seek, AudioBytes::read, nullptr,
                        AudioBytes::tell};
  SF_INFO info{};
  const std::unique_ptr<SNDFILE, decltype(&sf_close)> file(
      sf_open_virtual(&reading, SFM_READ, &info, &source), sf_close);
  if (!file || info.channels < 1 || info.samplerate < kLowestRate || info.samplerate > kHighestRate)
    return not_audio();
  const std::unique_ptr<soxr, decltype(&soxr_delete)> resampler(
      soxr_create(info.samplerate, kSpeechRate, 1, nullptr, nullptr, nullptr, nullptr),
      soxr_delete);
  if (!resampler) return not_audio();

  Audio audio;
  const auto channels = static_cast<std::size_t>(info.channels);
  std::vector<float> frames(kFramesAtOnce * channels);
  sf_count_t total = 0;
  for (sf_count_t count = 1; count > 0;) {
    count = sf_readf_float(file.get(), frames.data(), kFramesAtOnce);
    total += count;
    if (total > most_seconds * info.samplerate) {
      return fail(Errc::too_large, "The audio may last up to {}. Cut it shorter.",
                  counted(most_seconds, "second"));
    }
    std::vector<float> mono(static_cast<std::size_t>(count));
    for (std::size_t i = 0; i < mono.size(); ++i) {
      const auto frame = std::span(frames).subspan(i * channels, channels);
      const float mean = std::reduce(frame.begin(), frame.end()) / static_cast<float>(channels);
      mono[i] = std::isfinite(mean) ? std::clamp(mean, -1.0F, 1.0F) : 0;
    }
    if (info.samplerate == kSpeechRate) {
      audio.append_range(mono);
    } else {
      TRY(resample_into(audio, resampler.get(), mono));
    }
  }
  // Other formats only estimate their length, or take it from the file's.
  if ((info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC && total < info.frames &&
      info.frames != SF_COUNT_MAX) {
    return fail(Errc::invalid_input,
                "The recording is cut short or damaged. Copy it again, or keep what is left with "
                "`ffmpeg -i FILE rest.flac`.");
  }
  return audio;
}

Result<Audio> read_audio(const Path& file, std::int64_t most_seconds) {
  const MappedFile mapped = TRY(MappedFile::open(file));
  return decode_audio(mapped.bytes(), most_seconds).transform_error([&](const Error& cause) {
    return cause.during(file.string());
  });
}

Audio decode_samples(std::string_view bytes) {
  Audio audio(bytes.size() / 2);
  for (std::size_t i = 0; i < audio.size(); ++i) {
    const auto low = static_cast<std::uint8_t>(bytes[2 * i]);
    const auto high = static_cast<std::uint8_t>(bytes[(2 * i) + 1]);
    audio[i] = static_cast<float>(static_cast<std::int16_t>((high << 8) | low)) / -INT16_MIN;
  }
  return audio;
}

std::string encode_wav(std::span<const float> audio, int rate) {
  std::string wav;
  const auto put = [&](std::size_t number, int width) {
    for (int i = 0; i < width; ++i) wav.push_back(static_cast<char>(number >> (8 * i)));
  };
  constexpr std::size_t kRestOfHeader = 36;
  wav += "RIFF";
  put(kRestOfHeader + (2 * audio.size()), 4);
  wav += "WAVEfmt ";
  // The format's length, PCM, one channel, the rate, bytes a second and a frame, and bits.
  for (const auto& [number, width] : std::to_array<std::pair<int, int>>(
           {{16, 4}, {1, 2}, {1, 2}, {rate, 4}, {2 * rate, 4}, {2, 2}, {16, 2}}))
    put(static_cast<std::size_t>(number), width);
  wav += "data";
  put(2 * audio.size(), 4);
  for (const float sample : audio)
    put(static_cast<std::uint16_t>(std::lround(std::clamp(sample, -1.0F, 1.0F) * INT16_MAX)), 2);
  return wav;
}

}  // namespace keepstone
