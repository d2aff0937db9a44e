#include <cmath>
#include <numbers>
#include <random>

#include "senses/spoken_text.h"
#include "senses/utterances.h"
#include "senses/whisper.h"
#include "support/properties.h"

namespace keepstone {
namespace {

std::string aloud(std::string_view answer) { return SpokenText().add(fmt("{}\n", answer)); }

/// Faint hiss, with a hum from `begin` to `end` seconds.
Audio room_with_a_hum(double seconds, double begin, double end) {
  std::minstd_rand random(1);
  std::uniform_real_distribution<float> hiss(-0.005F, 0.005F);
  Audio room(static_cast<std::size_t>(seconds * kSpeechRate));
  for (std::size_t i = 0; i < room.size(); ++i) {
    const double time = static_cast<double>(i) / kSpeechRate;
    room[i] = hiss(random);
    if (time >= begin && time < end)
      room[i] += static_cast<float>(std::sin(2 * std::numbers::pi * 150 * time) / 4);
  }
  return room;
}

TEST(SpokenText, LeavesOutIdsAndMarkdownButNotDoubt) {
  EXPECT_EQ(aloud("## Dog\n- **Biscuit** saw Dr. Lee. [7Q3M9XKD2B] He is 3.5. [unverified]"),
            "Dog\nBiscuit saw Dr. Lee.\nHe is 3.5.\nThat is unverified.\n");
  EXPECT_EQ(aloud("On 2026-03-04, not 2026-13-04"), "On March 4, 2026, not 2026-13-04\n");
  EXPECT_EQ(aloud("See [the map](https://example.org/a) or https://example.org"),
            "See the map or a link\n");
  EXPECT_EQ(aloud("```sh\nrm -r x. y\n```\nCall 5551234567 about `7Q3M9XKD2B`."),
            "The code is on the screen.\nCall 5551234567 about the code on the screen.\n");
}

TEST(SpokenText, GivesASentenceBeforeTheNextIsWhole) {
  EXPECT_EQ(SpokenText().add("It is blue. The"), "It is blue.\n");
}

PROPERTY(SpokenText, IsTheSameHoweverItArrivesAndHasNoMarkup) {
  const std::string answer = *text_made_of(
      {"word", " ", ". ", "\n", "**", "`", "```", "[", "]", "(", ")", " [7Q3M9XKD2B]", "é"});
  const std::size_t cut = *rc::gen::inRange<std::size_t>(0, answer.size() + 1);
  SpokenText text;
  std::string said = text.add(answer.substr(0, cut));
  said += text.add(answer.substr(cut));
  said += text.finish();
  RC_ASSERT(said == aloud(answer));
  RC_ASSERT(said.find_first_of("*`[]") == std::string::npos);
}

TEST(Utterances, SilenceASteadyHumAndABurstOfNoiseAreNotSpeech) {
  EXPECT_TRUE(utterances_in(Audio(kSpeechRate)).empty());
  EXPECT_TRUE(utterances_in(room_with_a_hum(2, 0, 2)).empty());
  Audio burst = room_with_a_hum(2, 0, 0);
  for (float& sample : std::span(burst).subspan(kSpeechRate)) sample *= 100;
  EXPECT_TRUE(utterances_in(burst).empty());
}

TEST(Utterances, OneEndsAfterAPauseWhereverTheStreamIsCut) {
  const Audio room = room_with_a_hum(3, 1, 1.5);
  const std::vector<Audio> whole = UtteranceFinder().hear(room);
  ASSERT_EQ(whole.size(), 1U);
  EXPECT_NEAR(static_cast<double>(whole[0].size()) / kSpeechRate, 1.8, 0.1);
  for (const std::size_t cut : {1UZ, 16'001UZ, 23'333UZ}) {
    UtteranceFinder finder;
    EXPECT_TRUE(finder.hear(std::span(room).first(cut)).empty());
    EXPECT_TRUE(finder.hear(std::span(room).subspan(cut)) == whole);
  }
}

TEST(Transcripts, KeepOnlyWords) {
  EXPECT_EQ(words_in_transcript("[00:00.000 --> 00:02.000]  Hello (coughs) there.\n[MUSIC]\n"),
            "Hello there.");
  EXPECT_EQ(words_in_transcript(" \"Remember this.\""), "Remember this.");
  EXPECT_EQ(words_in_transcript(" [BLANK_AUDIO]\n ♪ la la ♪ ...\n"), "");
}

}  // namespace
}  // namespace keepstone
