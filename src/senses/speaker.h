#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "models/onnx_session.h"
#include "senses/audio.h"
#include "senses/speaker_files.h"

namespace keepstone {

/// Of unit length. It is biometric data, and comparable only under one `fingerprint`.
using SpeakerVector = std::vector<float>;

/// Tells voices apart. It cannot tell a person from a recording or a clone of them.
/// Safe to share between threads. docs/speakers.md has its error rates.
class SpeakerModel {
 public:
  /// Downloads on first use. Notices say when the model is the fallback, or is uncalibrated. Fails
  /// with `model_unavailable`, `invalid_settings` or `interrupted`.
  [[nodiscard]] static Result<SpeakerModel> load(const SpeakerSource& source, Task& task);

  /// From the first 30 seconds of speech. Fails with `invalid_input` for silence, steady noise, or
  /// less than a second of speech.
  [[nodiscard]] Result<SpeakerVector> embed(const Audio& audio) const;

  /// "ecapa", "resemblyzer" or "onnx".
  [[nodiscard]] std::string_view name() const { return name_; }
  /// Names the weights and the features. Store it with a template, and refuse one that differs.
  [[nodiscard]] const std::string& fingerprint() const { return fingerprint_; }
  /// Only Resemblyzer is, on LibriSpeech.
  [[nodiscard]] bool is_calibrated() const { return name_ == "resemblyzer"; }

  /// ln P(probe | same speaker) - ln P(probe | another), for a template of about three clips.
  /// Within ±6 when calibrated. Otherwise a cautious guess, from -6 to 3. Zero, which is no
  /// evidence, if the lengths differ.
  [[nodiscard]] double log_likelihood_ratio(std::span<const float> voice_template,
                                            std::span<const float> probe) const;

 private:
  SpeakerModel(OnnxSession session, std::string_view name, std::string fingerprint)
      : session_(std::move(session)), name_(name), fingerprint_(std::move(fingerprint)) {}

  OnnxSession session_;
  std::string_view name_;
  std::string fingerprint_;
};

/// The mean direction of one or more vectors from one model.
[[nodiscard]] SpeakerVector speaker_template(std::span<const SpeakerVector> vectors);

}  // namespace keepstone
