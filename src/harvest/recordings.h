#pragma once

#include <functional>
#include <string>

#include "harvest/reading.h"
#include "harvest/stream.h"

// A recording is known by its bytes, so it is transcribed only when it is about to be stored.

namespace keepstone {

inline constexpr Format kRecording{"audio"};

/// Each function is given a whole file.
struct Transcriber {
  /// Whether to take recordings that lie in a folder or an archive, as music does.
  bool takes_unnamed = false;
  /// Marks the transcript.
  std::string model;
  /// Quick. Fails if `transcribe` could not run, or the file holds no speech.
  std::function<Result<void>(std::string_view)> check;
  /// Empty if there were no words after all.
  std::function<Result<std::string>(std::string_view)> transcribe;
};

/// As `read_source_file`. A recording becomes a document whose text is still to come, and `sound`
/// has its bytes by the time that the sink is called.
[[nodiscard]] Result<void> read_file_or_recording(Stream& raw, Reading& reading,
                                                  const Transcriber& transcriber,
                                                  std::string& sound);

}  // namespace keepstone
