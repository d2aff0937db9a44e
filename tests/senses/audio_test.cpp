#include "senses/audio.h"

#include <cmath>
#include <numbers>

#include "support/properties.h"

namespace keepstone {
namespace {

Audio tone_at(double rate, double hertz, std::size_t samples) {
  Audio tone(samples);
  for (std::size_t i = 0; i < samples; ++i)
    tone[i] = static_cast<float>(
        std::sin(2 * std::numbers::pi * hertz * static_cast<double>(i) / rate) / 2);
  return tone;
}

PROPERTY(Audio, ReadsBackWhatItWrote) {
  Audio audio;
  for (const int level : *rc::gen::container<std::vector<int>>(rc::gen::inRange(-1000, 1001)))
    audio.push_back(static_cast<float>(level) / 1000);
  const Audio read = must(decode_audio(encode_wav(audio), 1));
  RC_ASSERT(read.size() == audio.size());
  for (std::size_t i = 0; i < read.size(); ++i) RC_ASSERT(std::abs(read[i] - audio[i]) < 1e-4F);
}

TEST(Audio, KeepsPitchAndLengthAtAnotherRate) {
  constexpr std::size_t kRateInHeader = 24;
  std::string wav = encode_wav(tone_at(48'000, 440, 48'000));
  wav.replace(kRateInHeader, 2, "\x80\xBB");
  const Audio read = must(decode_audio(wav, 2));
  const Audio wanted = tone_at(kSpeechRate, 440, kSpeechRate);
  ASSERT_EQ(read.size(), wanted.size());
  for (std::size_t i = 500; i < 15'500; ++i) ASSERT_NEAR(read[i], wanted[i], 1e-3) << i;
}

TEST(Audio, RefusesWhatIsNoneOrTooLong) {
  EXPECT_THAT(outcome(decode_audio("a shopping list", 1)), HasSubstr("not audio"));
  EXPECT_THAT(outcome(decode_audio(encode_wav(Audio(kSpeechRate + 1)), 1)), HasSubstr("too_large"));
}

}  // namespace
}  // namespace keepstone
