#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "base/result.h"

namespace keepstone {

using Path = std::filesystem::path;

/// An error for the current `errno`, such as "Cannot read PATH: Permission denied."
[[nodiscard]] std::unexpected<Error> system_failure(std::string_view verb, const Path& path);

/// An open file descriptor. Files that it creates are readable by the owner only.
class File {
 public:
  /// `flags` are those of open(2).
  [[nodiscard]] static Result<File> open(const Path& path, int flags);
  /// A file with no name, which is gone once it is closed.
  [[nodiscard]] static Result<File> temporary();
  [[nodiscard]] static Result<File> standard_input();

  /// Takes over a descriptor. `path` names it in errors.
  File(int descriptor, Path path) : descriptor_(descriptor), path_(std::move(path)) {}
  File(File&& other) noexcept;
  File& operator=(File&& other) noexcept;
  ~File();

  [[nodiscard]] int descriptor() const { return descriptor_; }
  [[nodiscard]] Result<std::int64_t> size() const;
  /// Zero at the end of the file.
  [[nodiscard]] Result<std::size_t> read(std::span<char> into) const;
  [[nodiscard]] Result<std::size_t> read_at(std::int64_t offset, std::span<char> into) const;
  /// For a pipe or a socket. The second reads to its end, and fails with `busy` or `too_large`.
  [[nodiscard]] bool can_be_read_within(std::chrono::milliseconds patience) const;
  [[nodiscard]] Result<std::string> read_all_within(std::chrono::milliseconds patience,
                                                    std::size_t most_bytes) const;
  [[nodiscard]] Result<void> write(std::string_view bytes) const;
  [[nodiscard]] Result<void> truncate() const;
  /// Success means that what was written survives power loss.
  [[nodiscard]] Result<void> sync() const;

 private:
  int descriptor_;
  Path path_;
};

/// An exclusive flock(2), held until destruction or the death of the process.
class FileLock {
 public:
  /// Waits its turn. Fails with `interrupted` on a signal.
  [[nodiscard]] static Result<FileLock> acquire(const Path& path);
  /// Fails rather than wait.
  [[nodiscard]] static Result<FileLock> acquire_if_free(const Path& path);

 private:
  explicit FileLock(File file) : file_(std::move(file)) {}

  File file_;
};

/// A private folder that is removed, with all that it holds, when the last copy of this goes.
class TemporaryFolder {
 public:
  [[nodiscard]] static Result<TemporaryFolder> create();

  [[nodiscard]] const Path& path() const { return *path_; }

 private:
  std::shared_ptr<const Path> path_;
};

/// A whole file, mapped read-only. Copies share the mapping.
class MappedFile {
 public:
  [[nodiscard]] static Result<MappedFile> open(const Path& path);

  [[nodiscard]] std::string_view bytes() const { return {start_.get(), size_}; }

 private:
  std::shared_ptr<char> start_;
  std::size_t size_ = 0;
};

[[nodiscard]] bool path_exists(const Path& path);
/// Zero when there is no such file.
[[nodiscard]] std::int64_t size_on_disk(const Path& path);
[[nodiscard]] Result<std::string> read_file(const Path& path);

/// After a crash the file has its old content or the new, never a mix.
[[nodiscard]] Result<void> replace_file(const Path& path, std::string_view content);
/// Renames, and makes the new name survive power loss.
[[nodiscard]] Result<void> rename_durably(const Path& from, const Path& to);
/// Succeeds when there is no such file.
[[nodiscard]] Result<void> remove_file(const Path& path);
/// Succeeds on a file system that has no such thing.
[[nodiscard]] Result<void> sync_folder(const Path& folder);
/// Creates a folder and its missing parents, readable by the owner only.
[[nodiscard]] Result<void> create_private_folder(const Path& folder);

/// `path` with `suffix` added to its last part.
[[nodiscard]] Path with_suffix(Path path, std::string_view suffix);

}  // namespace keepstone
