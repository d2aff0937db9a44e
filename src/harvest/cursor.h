#pragma once

#include <cstdint>
#include <string>

#include "memory/mind.h"

namespace keepstone {

/// How far a growing log has been captured. It is kept in the mind, so that a mind put back from an
/// older copy reads again what it has lost. Places are in bytes.
struct Cursor {
  /// The end of the line that begins the first turn. What comes before says whose log it is.
  std::int64_t opening = 0;
  /// The start of the last turn, which may have grown since.
  std::int64_t turn = 0;
  std::string bookmark;
  /// How many records from there were said while nothing was to be recorded.
  std::int64_t unwanted = 0;
  /// The log's size, and a tag of the line at `turn`.
  std::int64_t size = 0;
  Tag mark = 0;

  /// At the top, for a log that has none.
  [[nodiscard]] static Result<Cursor> load(Mind& mind, const Path& log);
  [[nodiscard]] Result<void> save(Mind& mind, const Path& log, Task& task) const;
};

}  // namespace keepstone
