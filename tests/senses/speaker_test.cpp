#include "senses/speaker.h"

#include <cmath>
#include <cstdlib>
#include <numeric>
#include <random>
#include <sstream>

#include "base/settings.h"
#include "senses/filterbank.h"
#include "support/properties.h"

namespace keepstone {
namespace {

const SpeakerModel& resemblyzer() {
  Task task;
  static const SpeakerModel model = must(SpeakerModel::load(
      {"resemblyzer", test_models_folder(), Settings().model_hub, real_network(false)}, task));
  return model;
}

Audio spoken_by(std::string_view voice, std::string_view text) {
  const Scratch scratch;
  const Path file = scratch.path() / "speech.wav";
  const std::string command = fmt("flite -voice {} -t '{}' -o '{}'", voice, text, file.string());
  // NOLINTNEXTLINE(bugprone-command-processor,cert-env33-c,concurrency-mt-unsafe)
  EXPECT_EQ(std::system(command.c_str()), 0);
  return must(read_audio(file, 60));
}

constexpr std::string_view kFerry = "The ferry leaves at seven, so be at the harbour before then.";
constexpr std::string_view kBeans = "I planted beans and onions, but the rain washed them away.";

double voice_cosine(const SpeakerVector& a, const SpeakerVector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// An ONNX model whose output is the greatest value of each bin, over the frames of its input.
std::string onnx_of_peaks(std::string_view input) {
  const auto number = [](int field, int value) {
    return std::string{static_cast<char>(field << 3), static_cast<char>(value)};
  };
  const auto nested = [](int field, std::string_view bytes) {
    return std::string{static_cast<char>(field << 3 | 2), static_cast<char>(bytes.size())}.append(
        bytes);
  };
  const auto floats = [&](std::string_view name) {
    return nested(1, name) + nested(2, nested(1, number(1, 1)));
  };
  const std::string axes = nested(1, "axes") + number(8, 1) + "\xA0\x01\x07";
  const std::string node =
      nested(1, input) + nested(2, "embs") + nested(4, "ReduceMax") + nested(5, axes);
  const std::string graph =
      nested(1, node) + nested(2, "g") + nested(11, floats(input)) + nested(12, floats("embs"));
  return number(1, 8) + nested(7, graph) + nested(8, number(2, 13));
}

TEST(Filterbank, AgreesWithKaldi) {
  const auto ours = kaldi_filterbank(must(read_audio(FIXTURES "/kaldi_filterbank.wav", 1)));
  std::istringstream text(must(read_file(FIXTURES "/kaldi_filterbank.txt")));
  std::vector<float> theirs;
  for (float value = 0; text >> value;) theirs.push_back(value);
  ASSERT_EQ(theirs.size(), 14 * kKaldiBins);
  EXPECT_THAT(ours, testing::Pointwise(testing::FloatNear(2e-3F), theirs));
}

TEST(Speaker, KnowsAVoiceByOtherWordsAndAtAnyLoudness) {
  const SpeakerModel& model = resemblyzer();
  const SpeakerVector enrolled = must(model.embed(spoken_by("rms", kFerry)));
  EXPECT_NEAR(voice_cosine(enrolled, enrolled), 1, 1e-5);
  Audio again = spoken_by("rms", kBeans);
  const SpeakerVector probe = must(model.embed(again));
  EXPECT_GT(model.log_likelihood_ratio(enrolled, probe), 3);
  for (const char* other : {"slt", "awb", "kal16"}) {
    const SpeakerVector stranger = must(model.embed(spoken_by(other, kFerry)));
    EXPECT_LT(model.log_likelihood_ratio(enrolled, stranger), -2) << other;
  }
  for (float& sample : again) sample /= 4;
  EXPECT_GT(voice_cosine(probe, must(model.embed(again))), 0.99);
  EXPECT_EQ(model.log_likelihood_ratio(enrolled, SpeakerVector{1}), 0);
}

PROPERTY(Speaker, RefusesSteadyNoiseOfAnyLevelAndLength) {
  std::mt19937 random(*rc::gen::arbitrary<unsigned>());
  std::uniform_real_distribution<float> noise(-1, 1);
  const float level = static_cast<float>(*rc::gen::inRange(0, 100)) / 100;
  Audio audio(random() % (2UZ * kSpeechRate));
  for (float& sample : audio) sample = level * noise(random);
  RC_ASSERT(outcome(resemblyzer().embed(audio)).contains("has no speech"));
}

TEST(Speaker, RefusesOneWordAndDamagedSamples) {
  Audio word = spoken_by("slt", "Yes.");
  word.resize(5UZ * kSpeechRate);
  EXPECT_THAT(outcome(resemblyzer().embed(word)), HasSubstr("less than a second"));
  word[0] = NAN;
  EXPECT_THAT(outcome(resemblyzer().embed(word)), HasSubstr("damaged"));
}

TEST(Speaker, RunsAnOnnxFileOnKaldiFeaturesAndIsCautiousAboutIt) {
  const Scratch scratch;
  Task task;
  const auto load = [&](std::string_view content) {
    return SpeakerModel::load({.choice = scratch.write("model.onnx", content).string()}, task);
  };
  const SpeakerModel model = must(load(onnx_of_peaks("feats")));
  Audio audio = spoken_by("slt", kFerry);
  const SpeakerVector loud = must(model.embed(audio));
  for (float& sample : audio) sample /= 4;
  ASSERT_EQ(loud.size(), kKaldiBins);
  // Loudness shifts every log bin alike, so subtracting the means must remove it.
  EXPECT_THAT(must(model.embed(audio)), testing::Pointwise(testing::FloatNear(1e-3F), loud));
  EXPECT_EQ(model.log_likelihood_ratio(loud, loud), 3);
  EXPECT_NE(model.fingerprint(), resemblyzer().fingerprint());
  EXPECT_THAT(task.notices, ElementsAre(HasSubstr("uncalibrated")));
  EXPECT_THAT(outcome(load(onnx_of_peaks("pixels"))), HasSubstr("cannot be used"));
  EXPECT_THAT(outcome(load("a shopping list")), HasSubstr("cannot be used"));
}

TEST(Speaker, TriesEcapaThenResemblyzerAndKeepsNothingThatFailsItsHash) {
  const Scratch scratch;
  std::vector<std::string> asked;
  const SpeakerSource source{"auto", scratch.path(), "https://hub.invalid/",
                             [&](const Download& download, const Task& /*task*/) {
                               asked.push_back(download.url);
                               return download.receive(0, "something else");
                             }};
  Task task;
  EXPECT_THAT(outcome(SpeakerModel::load(source, task)), HasSubstr("pinned hash"));
  EXPECT_THAT(asked, ElementsAre(HasSubstr("hub.invalid/Wespeaker"), HasSubstr("Resemblyzer")));
  EXPECT_THAT(bytes_under(scratch.path()), IsEmpty());

  const std::string fingerprint = resemblyzer().fingerprint();
  std::filesystem::copy(test_models_folder() / "speakers/resemblyzer.pt",
                        scratch.path() / "speakers");
  EXPECT_EQ(must(SpeakerModel::load(source, task)).fingerprint(), fingerprint);
  EXPECT_EQ(asked.size(), 2);
  EXPECT_THAT(task.notices, ElementsAre(HasSubstr("Resemblyzer")));
}

}  // namespace
}  // namespace keepstone
