#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <optional>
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

/// For a program that is not trusted, or a long one that reports as it goes and stops at a good
/// place.
struct Supervision {
  const std::atomic<bool>* cancel = nullptr;
  /// Above zero, `cancel` sends SIGTERM, and a program that ends within this time has finished.
  int seconds_to_stop = 0;
  /// Gets each whole line of standard error while the program runs.
  std::function<void(std::string_view)> on_error_line;
  /// Otherwise the program gets no environment at all, though it is still looked for on PATH.
  bool shares_environment = true;
};

/// Runs a program, with no shell, on all of `input`. Fails with `not_found` if there is no such
/// program, `too_large` past `most_output` bytes, `io` past `most_seconds`, and `interrupted` on
/// `cancel`; it is then killed.
[[nodiscard]] Result<Finished> run_program(std::vector<std::string> arguments, const File& input,
                                           std::size_t most_output, int most_seconds,
                                           const Supervision& supervision = {});

/// Starts a program, with no shell, that shares no stream with this one and outlives it and its
/// Ctrl-C. Fails if it cannot start, or fails within half a second.
[[nodiscard]] Result<void> start_detached(std::vector<std::string> arguments);

/// Whether a `FileLock` is held on this file. It neither makes the file nor waits.
[[nodiscard]] bool is_held_by_a_process(const Path& path);

/// Where the shell would find a program, by its name or its path. Relative folders of the PATH do
/// not count.
[[nodiscard]] std::optional<Path> find_program(const std::string& name);

/// What this machine calls itself.
[[nodiscard]] std::string host_name();

/// The running program's own file, or the one that has taken its place.
[[nodiscard]] Path program_path();

}  // namespace keepstone
