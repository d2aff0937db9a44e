#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "base/files.h"

namespace keepstone {

/// Every file under a folder, with its content. A folder has none.
using DiskImage = std::map<Path, std::optional<std::string>>;

[[nodiscard]] DiskImage read_image(const Path& root);
/// In place of all that the folder holds.
void write_image(const Path& root, const DiskImage& image);

/// How much of what was never synced is there after a crash. All of it is, if only the process
/// died.
enum class Unsynced : std::uint8_t { lost, partly_kept, kept };

/// Follows the changes to a folder's files, and says what a power cut may leave. Only a file's sync
/// saves its content, and only its folder's sync saves its name.
class DiskModel {
 public:
  struct Edit {
    std::size_t offset = 0;
    /// Absent for a truncation.
    std::optional<std::string> bytes;
  };
  struct Inode {
    bool is_folder = false;
    std::string synced;
    std::vector<Edit> unsynced;
  };
  using Node = std::shared_ptr<Inode>;

  DiskModel(Path root, const DiskImage& image);

  /// Null if there is no such file.
  [[nodiscard]] Node find(const Path& path) const;
  Node create(const Path& path, bool is_folder);
  void rename(const Path& from, const Path& to);
  void remove(const Path& path);
  static void sync(Inode& file);
  void sync_folder(const Path& folder);

  /// When `partly_kept`, each change stays or goes by itself, and a write can be torn by sectors.
  [[nodiscard]] DiskImage after_crash(Unsynced unsynced, std::mt19937_64& random) const;

 private:
  using Names = std::map<Path, Node>;

  void change_names(const Names& change);

  Path root_;
  Names names_;
  Names synced_names_;
  /// Each is atomic. A null node removes its name.
  std::vector<Names> unsynced_names_;
};

}  // namespace keepstone
