#pragma once

#include <string>
#include <string_view>

#include "base/files.h"
#include "base/network.h"
#include "base/task.h"

namespace keepstone {

inline constexpr std::string_view kEcapaSha256 =
    "d71b85d9b48058ef68004f04f1b78acebefb9dfcf542e19b976a12a5ad1f10b0";
/// Of `pretrained.pt`, in the makers' wheel.
inline constexpr std::string_view kResemblyzerSha256 =
    "39373b86598fa3da9fcddee6142382efe09777e8d37dc9c0561f41f0070f134e";

/// From a home: `{choice, home.model_store().root(), home.settings().model_hub, home.network()}`.
struct SpeakerSource {
  /// "auto", "ecapa", "resemblyzer", or the full path of an ONNX file with WeSpeaker's inputs.
  /// "auto" takes a model that is already here, so that it stays the same from run to run. With
  /// none it downloads ECAPA, or else Resemblyzer.
  std::string choice = "auto";
  Path models;
  std::string hub;
  Network network;
};

/// The chosen model's file, downloaded and checked against its pinned hash if it is not here yet.
/// Leaves a notice when "auto" settles for Resemblyzer.
[[nodiscard]] Result<Path> provide_speaker_file(const SpeakerSource& source, Task& task);

}  // namespace keepstone
