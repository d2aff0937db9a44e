#pragma once

#include <cstdint>

#include "base/files.h"
#include "wiki/wiki.h"

namespace keepstone {

struct WikiExported {
  std::int64_t pages = 0;
  /// A note for each fact that is cited, with the words that it rests on.
  std::int64_t sources = 0;
  /// Files of an earlier export whose pages are gone.
  std::int64_t removed = 0;
  /// Files that were not written, because one of the user's is in their place.
  std::int64_t left_alone = 0;
};

/// Writes a folder that Obsidian opens as a vault. It replaces or removes only files that an export
/// wrote, and that nobody has changed since.
[[nodiscard]] Result<WikiExported> export_wiki(const Wiki& wiki, const Path& folder, Task& task);

}  // namespace keepstone
