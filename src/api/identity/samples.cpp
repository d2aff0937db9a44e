#include "api/identity/samples.h"

#include <ranges>

#include "base/text.h"
#include "senses/speaker.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostDurations = 10'000;
constexpr std::size_t kMostRecordings = 100;
constexpr std::int64_t kLongestRecordingSeconds = 600;

Result<std::vector<double>> durations_in(const Request& request, std::string_view name) {
  const std::string text = request.text(name);
  std::vector<double> durations;
  for (const auto part : std::views::split(text, ',')) {
    const std::optional<double> duration = parse_number(trim(std::string_view(part)));
    if (!duration || durations.size() == kMostDurations) {
      return fail(Errc::usage, "--{} takes up to {} numbers of milliseconds, such as 84,91,103.",
                  name, kMostDurations);
    }
    durations.push_back(*duration);
  }
  return durations;
}

Result<Rhythm> typing_in(const Request& request, std::size_t least) {
  const std::vector<double> holds = TRY(durations_in(request, "holds"));
  return typing_rhythm(holds, TRY(durations_in(request, "gaps")), least);
}

Result<Rhythm> navigation_in(const Request& request, std::size_t least) {
  return navigation_rhythm(TRY(durations_in(request, "pauses")), least);
}

struct VoiceSample {
  /// For errors.
  std::string label;
  Audio audio;
};

Result<std::vector<VoiceSample>> recordings_in(const Request& request, std::size_t most) {
  std::vector<std::string> files = request.texts("voice");
  files.append_range(request.texts("more"));
  const std::vector<std::string> sent = request.texts("audio");
  if (files.size() + sent.size() > most)
    return fail(Errc::usage, "Give at most {}.",
                counted(static_cast<std::int64_t>(most), "recording"));
  std::vector<VoiceSample> samples;
  samples.reserve(files.size() + sent.size());
  for (const std::string& file : files) {
    Audio audio = TRY(read_audio(absolute_path(file), kLongestRecordingSeconds));
    samples.push_back({file, std::move(audio)});
  }
  for (const std::string& text : sent) {
    const std::optional<std::string> bytes = from_base64(text);
    if (!bytes)
      return fail(Errc::usage, "--audio takes a recording in base 64. For a file, use --voice.");
    Audio audio = TRY(decode_audio(*bytes, kLongestRecordingSeconds));
    samples.push_back({"The recording", std::move(audio)});
  }
  return samples;
}

Result<SpeakerModel> speaker_model_for(Call& call) {
  return SpeakerModel::load(
      {environment("KEEPSTONE_SPEAKER_MODEL").value_or("auto"), call.home.model_store().root(),
       call.home.settings().model_hub, call.home.network()},
      call.task);
}

Result<SpeakerVector> voice_of(const SpeakerModel& model, std::span<const VoiceSample> samples) {
  std::vector<SpeakerVector> vectors;
  for (const VoiceSample& sample : samples) {
    Result<SpeakerVector> vector = model.embed(sample.audio);
    if (!vector) return std::unexpected(vector.error().during(sample.label));
    vectors.push_back(*std::move(vector));
  }
  return speaker_template(vectors);
}

}  // namespace

Result<std::vector<Biometric>> signals_in(const Request& request) {
  std::vector<Biometric> signals;
  if (!request.texts("voice").empty() || !request.texts("audio").empty())
    signals.push_back(Biometric::voice);
  if (request.has("holds") || request.has("gaps")) signals.push_back(Biometric::typing);
  if (request.has("pauses")) signals.push_back(Biometric::navigation);
  if (signals.empty() || (request.has("more") && !request.has("voice")))
    return fail(Errc::usage, "Give a sample: --voice FILE, --holds with --gaps, or --pauses.");
  return signals;
}

Result<IdentityTemplates> templates_from(Call& call) {
  IdentityTemplates made;
  for (const Biometric signal : TRY(signals_in(call.request))) {
    if (signal == Biometric::typing) made.typing = TRY(typing_in(call.request, kKeystrokesToEnrol));
    if (signal == Biometric::navigation)
      made.navigation = TRY(navigation_in(call.request, kPausesToEnrol));
    if (signal != Biometric::voice) continue;
    const std::vector<VoiceSample> samples = TRY(recordings_in(call.request, kMostRecordings));
    const SpeakerModel model = TRY(speaker_model_for(call));
    made.voice = TRY(voice_of(model, samples));
    made.voice_model = model.fingerprint();
  }
  return made;
}

Result<double> evidence_from(Call& call, Biometric signal, const IdentityTemplates& enrolled) {
  if (!is_enrolled(signal, enrolled)) {
    return fail(Errc::not_found, "No {} is enrolled. `keepstone identity enrol` does that.",
                kBiometricNames[std::to_underlying(signal)]);
  }
  if (signal == Biometric::typing)
    return typing_evidence(enrolled.typing, TRY(typing_in(call.request, kKeystrokesToCheck)));
  if (signal == Biometric::navigation)
    return navigation_evidence(enrolled.navigation,
                               TRY(navigation_in(call.request, kPausesToCheck)));
  const std::vector<VoiceSample> samples = TRY(recordings_in(call.request, 1));
  const SpeakerModel model = TRY(speaker_model_for(call));
  if (model.fingerprint() != enrolled.voice_model) {
    return fail(Errc::model_unavailable,
                "The voice was enrolled with another speaker model. Enrol it again, or choose that "
                "model with KEEPSTONE_SPEAKER_MODEL.");
  }
  return model.log_likelihood_ratio(enrolled.voice, TRY(voice_of(model, samples)));
}

bool is_enrolled(Biometric signal, const IdentityTemplates& templates) {
  if (signal == Biometric::voice) return !templates.voice.empty();
  return !(signal == Biometric::typing ? templates.typing : templates.navigation).empty();
}

}  // namespace keepstone
