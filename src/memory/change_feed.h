#pragma once

#include <cstdint>
#include <vector>

#include "base/sqlite.h"

namespace keepstone {

/// One change to the views, covering `first` to `last`.
struct Change {
  enum class Kind : std::uint8_t {
    /// Passages were added.
    passages,
    /// The event at this position belongs in the spare copy.
    knowledge,
    /// Passages got vectors.
    vectors,
    /// Passages were erased.
    erasure,
    /// Every view was made again, and passages were renumbered.
    rebuild,
    /// The item with these passages has a new status or class, or is no longer flagged.
    restated,
  };

  Kind kind = Kind::passages;
  std::int64_t first = 0;
  std::int64_t last = 0;
};

/// Numbers every change to a view, so that whatever holds a copy (another process's memory, the
/// spare file) can catch up. Works within the caller's transaction.
class ChangeFeed {
 public:
  explicit ChangeFeed(Database& db) : db_(&db) {}

  /// Replaces the feed by one `rebuild`. The numbering goes on.
  [[nodiscard]] Result<void> reset() const;
  [[nodiscard]] Result<void> add(const Change& change) const;

  /// The number of the newest change.
  [[nodiscard]] Result<std::int64_t> end() const;
  [[nodiscard]] Result<std::vector<Change>> after(std::int64_t number) const;

 private:
  Database* db_;
};

}  // namespace keepstone
