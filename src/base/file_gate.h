#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "base/files.h"

namespace keepstone {

/// What a function of `files.h` is about to ask of the disk.
struct FileStep {
  enum class Kind : std::uint8_t { open, read, write, truncate, sync, rename, remove, make_folder };

  Kind kind = Kind::open;
  const Path* path = nullptr;
  /// The flags of `open`; otherwise the descriptor, if there is one.
  int number = 0;
  std::string_view bytes;
  const Path* to = nullptr;
};

/// Returns 0 to let the step go ahead, or else the `errno` that it fails with.
using FileGate = std::function<int(const FileStep&)>;

/// For the simulation: does for plain files what `Effects::vfs` does for databases. Set it while no
/// other thread runs.
void set_file_gate(FileGate gate);

}  // namespace keepstone
