#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <vector>

#include "base/files.h"

namespace keepstone {

struct Finished {
  /// Not zero if it failed or was killed.
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs a program, with no shell, on all of `input`. Fails with `not_found` if there is no such
/// program, `too_large` past `most_output` bytes, `io` past `most_seconds`, and `interrupted` on
/// `cancel`; it is then killed.
[[nodiscard]] Result<Finished> run_program(std::vector<std::string> arguments, const File& input,
                                           std::size_t most_output, int most_seconds,
                                           const std::atomic<bool>* cancel = nullptr);

/// The running program's own file.
[[nodiscard]] Path program_path();

}  // namespace keepstone
