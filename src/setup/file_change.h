#pragma once

#include <optional>
#include <string>

#include "base/files.h"
#include "base/result.h"

namespace keepstone {

/// A change that can be shown before it is made. An absent text means that there is no such file.
struct FileChange {
  Path path;
  std::optional<std::string> before;
  std::optional<std::string> after;
};

/// The file as it is now, in both `before` and `after`.
[[nodiscard]] Result<FileChange> unchanged_file(const Path& path);

/// The changed lines, each starting with "- " or "+ ". Neighbours may hold keys, so there is no
/// context: a line that only gains or loses a comma is left out, and of a line that holds several
/// settings, as in a minified file, only the changed stretches are given.
[[nodiscard]] std::string difference(const FileChange& change);

/// Atomic and durable. Follows a symbolic link, keeps the file's mode and creates missing folders.
/// Fails with `busy`, changing nothing, if the file no longer holds `before`.
[[nodiscard]] Result<void> apply_change(const FileChange& change);

}  // namespace keepstone
