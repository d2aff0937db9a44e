#include "senses/speaker.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/crypto.h"
#include "senses/speaker_networks.h"
#include "senses/voiced.h"

namespace keepstone {
namespace {

struct VoiceCalibration {
  /// The cosine that is no evidence either way.
  double neutral;
  double slope;
  double most;
};

/// Fitted by bench/voices.py. Its trials are too few to support odds beyond e^6.
constexpr VoiceCalibration kResemblyzerCalibration = {0.727, 115, 6};
constexpr VoiceCalibration kGuessedCalibration = {0.5, 15, 3};
constexpr double kLeastVoiceRatio = -6;

}  // namespace

Result<SpeakerModel> SpeakerModel::load(const SpeakerSource& source, Task& task) {
  const Path path = TRY(provide_speaker_file(source, task));
  const auto unusable = [&](const Error& cause) {
    return Error{Errc::model_unavailable,
                 fmt("The speaker model {} cannot be used. {} Remove it, or choose another.",
                     path.string(), cause.message)};
  };
  const MappedFile file = TRY(MappedFile::open(path).transform_error(unusable));
  const std::string hash = to_hex(bytes_of(sha256({file.bytes()})));
  // Change the version with the features or the choice of speech, which change every vector.
  std::string fingerprint = "v1-" + hash.substr(0, 32);
  if (hash == kResemblyzerSha256)
    return SpeakerModel(TRY(build_resemblyzer(file.bytes())), "resemblyzer",
                        std::move(fingerprint));

  OnnxSession session = TRY(OnnxSession::load(path).transform_error(unusable));
  // A model with other inputs should fail now, and not at the first voice.
  TRY(run_wespeaker(session, Audio(kSpeechRate)).transform_error(unusable));
  task.notice(
      "This speaker model is uncalibrated, so a match counts as weak evidence. `./dev bench DATA "
      "voices` measures it.");
  return SpeakerModel(std::move(session), hash == kEcapaSha256 ? "ecapa" : "onnx",
                      std::move(fingerprint));
}

Result<SpeakerVector> SpeakerModel::embed(const Audio& audio) const {
  constexpr std::size_t kMostSamples = 30UZ * kSpeechRate;
  if (!std::ranges::all_of(audio, [](float sample) { return std::isfinite(sample); }))
    return fail(Errc::invalid_input, "The recording is damaged. Record it again.");
  Audio speech = voiced_part(audio);
  if (speech.size() < kSpeechRate) {
    return fail(Errc::invalid_input,
                "The recording has {} speech. Record a sentence or two, close to the microphone.",
                speech.empty() ? "no" : "less than a second of");
  }
  speech.resize(std::min(speech.size(), kMostSamples));
  SpeakerVector vector = TRY(name_ == "resemblyzer" ? run_resemblyzer(session_, std::move(speech))
                                                    : run_wespeaker(session_, speech));
  if (!scale_to_unit(vector))
    return fail(Errc::model_unavailable, "The speaker model gave no vector. Choose another model.");
  return vector;
}

double SpeakerModel::log_likelihood_ratio(std::span<const float> voice_template,
                                          std::span<const float> probe) const {
  const double cosine =
      voice_template.size() == probe.size() && !probe.empty()
          ? std::inner_product(probe.begin(), probe.end(), voice_template.begin(), 0.0)
          : NAN;
  if (std::isnan(cosine)) return 0;
  const VoiceCalibration& line = is_calibrated() ? kResemblyzerCalibration : kGuessedCalibration;
  return std::clamp(line.slope * (cosine - line.neutral), kLeastVoiceRatio, line.most);
}

SpeakerVector speaker_template(std::span<const SpeakerVector> vectors) {
  invariant(!vectors.empty());
  SpeakerVector sum(vectors.front().size());
  for (const SpeakerVector& vector : vectors) {
    invariant(vector.size() == sum.size());
    std::ranges::transform(sum, vector, sum.begin(), std::plus());
  }
  return scale_to_unit(sum) ? sum : vectors.front();
}

}  // namespace keepstone
