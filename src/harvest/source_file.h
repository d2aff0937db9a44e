#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace keepstone {

/// Starts the `location` of a file in a folder that was uploaded.
inline constexpr std::string_view kUploadScheme = "upload:";

/// A file to be read, which may lie inside folders and archives, or on the web.
struct SourceFile {
  /// For people, and unique in one import: "exports/chats.zip/conversations.json".
  std::string name;
  /// The file on the disk that is or holds it, or the address that it came from in the end.
  /// Empty for standard input.
  std::string path;
  /// Where it will be found again: `name` as a full path, or the address that was asked for.
  std::string location;
  /// The `name` of the outermost archive that it is in, if any.
  std::string archive;
  /// The Content-Type that it was served with.
  std::string media_type;
  /// Whether the owner named this very file, rather than something that holds it.
  bool was_named = false;
  std::optional<Time> modified;

  [[nodiscard]] bool is_url() const {
    return !location.empty() && !location.starts_with('/') && !location.starts_with(kUploadScheme);
  }
};

}  // namespace keepstone
