#pragma once

#include <string_view>
#include <vector>

#include "models/onnx_session.h"
#include "senses/audio.h"

namespace keepstone {

// Each takes a second or more of speech, and gives a vector of any length.

/// For a model with WeSpeaker's input: `feats`, of Kaldi's filterbank less each bin's mean.
[[nodiscard]] Result<std::vector<float>> run_wespeaker(const OnnxSession& session,
                                                       const Audio& speech);
[[nodiscard]] Result<std::vector<float>> run_resemblyzer(const OnnxSession& session, Audio speech);

/// `checkpoint` must have the hash `kResemblyzerSha256`. Its tensors are read from their known
/// places, so no pickle is ever run.
[[nodiscard]] Result<OnnxSession> build_resemblyzer(std::string_view checkpoint);

/// False, and unchanged, if it has no direction.
[[nodiscard]] bool scale_to_unit(std::span<float> vector);

}  // namespace keepstone
