#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/files.h"
#include "base/json.h"

namespace keepstone {

/// The files of an export while it is written. Unless it is kept, all of them go when this does.
class ExportFolder {
 public:
  /// Fails unless the folder is new or empty.
  [[nodiscard]] static Result<void> check_is_free(const Path& root);

  explicit ExportFolder(Path root) : root_(std::move(root)), was_there_(path_exists(root_)) {}
  ExportFolder(const ExportFolder&) = delete;
  ExportFolder& operator=(const ExportFolder&) = delete;
  ~ExportFolder();

  [[nodiscard]] const Path& root() const { return root_; }
  [[nodiscard]] bool has(const std::string& file) const { return files_.contains(file); }
  [[nodiscard]] Result<void> append(const std::string& file, std::string_view text);

  /// Writes out what waits, and gives each file under the root with its size and checksum.
  [[nodiscard]] Result<Json> take_stock();
  void keep() { is_kept_ = true; }

 private:
  [[nodiscard]] Result<void> flush();

  Path root_;
  bool was_there_;
  bool is_kept_ = false;
  /// What has yet to be written to each.
  std::map<std::string, std::string> files_;
  std::size_t waiting_bytes_ = 0;
};

}  // namespace keepstone
