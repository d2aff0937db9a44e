#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "base/files.h"

// The separate programs that speech goes through. Each lookup fails with `model_unavailable`, and
// says how to install what is missing.

namespace keepstone {

using SoundCommand = std::vector<std::string>;

[[nodiscard]] Result<std::string> find_whisper();
[[nodiscard]] Result<std::string> find_piper();
/// These write and read one channel of 16-bit little-endian samples, with no header.
[[nodiscard]] Result<SoundCommand> find_recorder();
[[nodiscard]] Result<SoundCommand> find_player(int rate);

/// A program's input. On Linux it is in memory; elsewhere it is a file with no name.
[[nodiscard]] Result<File> sound_input(std::string_view bytes);

struct SoundPipe {
  File reading;
  File writing;

  [[nodiscard]] static Result<SoundPipe> open();
};

/// A running program that Ctrl-C does not reach. It is killed with this, as is all that it started.
class SoundProgram {
 public:
  /// A null stream is /dev/null, as its errors always are: they could quote what is said.
  [[nodiscard]] static Result<SoundProgram> start(SoundCommand command, const File* input,
                                                  const File* output);
  SoundProgram(SoundProgram&& other) noexcept : id_(std::exchange(other.id_, 0)) {}
  SoundProgram& operator=(SoundProgram&&) = delete;
  ~SoundProgram();

  /// Nothing while it runs.
  [[nodiscard]] std::optional<bool> has_succeeded() const;

 private:
  explicit SoundProgram(pid_t id) : id_(id) {}

  pid_t id_;
};

}  // namespace keepstone
