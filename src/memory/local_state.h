#pragma once

#include <cstdint>
#include <string_view>

#include "base/sqlite.h"

namespace keepstone {

/// A number that belongs to this file alone and is never replicated. Zero until it is set.
struct LocalNumber {
  std::string_view name;

  [[nodiscard]] Result<std::int64_t> get(Database& db) const {
    return TRY(db.integer("SELECT value FROM local_state WHERE name = ?", {name})).value_or(0);
  }

  [[nodiscard]] Result<void> set(Database& db, std::int64_t value) const {
    return db.run("INSERT OR REPLACE INTO local_state VALUES (?, ?)", {name, value});
  }
};

inline constexpr LocalNumber kViewsVersion{"views_version"};
inline constexpr LocalNumber kLastPassage{"last_passage"};
inline constexpr LocalNumber kScrubStep{"scrub_step"};

}  // namespace keepstone
