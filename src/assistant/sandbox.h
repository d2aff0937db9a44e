#pragma once

#include <string>
#include <vector>

#include "base/process.h"
#include "base/task.h"

namespace keepstone {

inline constexpr std::size_t kMostCommandOutput = 1'000'000;

/// What a command may reach, beside the system's programs.
struct Confinement {
  /// It may change these, and starts in the first.
  std::vector<Path> folders;
  /// Hidden even if it lies in one of them.
  Path hidden;
  bool has_network = false;
  int most_seconds = 0;
};

/// Fails, with the next step, unless bubblewrap is there and works.
[[nodiscard]] Result<void> check_sandbox();

/// Runs a shell command under bubblewrap. It gets none of our environment, and dies with all its
/// children at a limit.
[[nodiscard]] Result<Finished> run_confined(const std::string& command,
                                            const Confinement& confinement, const Task& task);

}  // namespace keepstone
