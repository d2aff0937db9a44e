#pragma once

#include "base/files.h"
#include "base/task.h"

namespace keepstone {

/// Writes the ggml file that whisper.cpp loads, from a folder with a Whisper model's config.json,
/// vocab.json and model.safetensors. `file` gets its name only once it is whole.
[[nodiscard]] Result<void> write_whisper_file(const Path& folder, const Path& file,
                                              const Task& task);

}  // namespace keepstone
