#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/effects.h"
#include "base/places.h"
#include "base/sqlite.h"
#include "base/task.h"

namespace keepstone {

struct Verification {
  std::int64_t events = 0;
  /// Each names the event that it is about, where there is one. Empty when all is well.
  std::vector<std::string> problems;
};

/// Checks the log, the file's structure, and that the views are what a replay of the log gives.
/// Damage is a problem in the verdict, not an error, even when the mind cannot be opened. Changes
/// nothing, but that it migrates an older format.
[[nodiscard]] Result<Verification> verify_mind(const MindFiles& files, const Effects& effects,
                                               Task& task);
/// For a copy that has just been built, and whose key is in no file. It leaves out the replay.
[[nodiscard]] Result<Verification> verify_mind_with(const StorageKey& key, const MindFiles& files,
                                                    const Effects& effects, Task& task);

}  // namespace keepstone
