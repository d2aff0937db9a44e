#pragma once

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "base/file_gate.h"
#include "simulation/disk_model.h"

namespace keepstone {

enum class Fault : std::uint8_t {
  none,
  /// One step fails.
  error,
  /// From that step on, nothing can be written or made.
  full,
  /// From that step on, every step fails.
  dead,
};

/// Stands between the program and the files under one folder: a SQLite VFS for databases, and the
/// file gate for the rest. The files are real, and play the part of the system's cache. One may
/// exist at a time.
class SimulatedDisk {
 public:
  static constexpr const char* kVfs = "simulated";

  struct Step {
    FileStep::Kind kind;
    /// Empty for one of SQLite's temporary files.
    Path path;
  };

  /// Puts `image` in the folder, all of it synced.
  SimulatedDisk(const Path& root, const DiskImage& image);
  SimulatedDisk(const SimulatedDisk&) = delete;
  SimulatedDisk& operator=(const SimulatedDisk&) = delete;
  ~SimulatedDisk();

  /// Counts a step, and gives the `errno` that it fails with, or 0.
  [[nodiscard]] int take(FileStep::Kind kind, const Path& path, std::string_view written = {});
  void sync(const Path& path, const DiskModel::Node& node);

  Fault fault = Fault::none;
  std::size_t faulty_step = 0;
  /// A sync of a file or folder whose path ends so is only pretended.
  std::string unsynced_ending;
  std::string watched_word;

  DiskModel model;
  std::vector<Step> steps;
  /// Where the watched word was written, if it was.
  std::vector<Path> word_written_to;

 private:
  [[nodiscard]] int pass(const FileStep& step);

  Path root_;
  std::mutex mutex_;
};

}  // namespace keepstone
