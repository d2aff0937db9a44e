#pragma once

#include <string_view>

#include "base/sqlite.h"
#include "memory/item.h"

// How an `ItemRow` is read from the table `items`.

namespace keepstone {

inline constexpr std::string_view kRowColumns =
    "first_passage, passages, position, kind, status, valid_to, flagged, privacy";
inline constexpr int kRowColumnCount = 8;

[[nodiscard]] inline std::unexpected<Error> damaged_items() {
  return fail(Errc::corrupt, "The list of items is damaged. Run `keepstone rebuild`.");
}

/// From a row that starts with `kRowColumns`.
[[nodiscard]] inline Result<ItemRow> item_row_in(const Rows& row) {
  const std::int64_t passages = row.integer(1);
  const std::int64_t kind = row.integer(3);
  const std::int64_t status = row.integer(4);
  const std::int64_t privacy = row.integer(7);
  if (privacy < 0 || privacy >= std::ssize(kPrivacyNames) || passages < 1 || passages > INT32_MAX ||
      kind < 0 || kind >= std::ssize(kKindNames) || status < 0 ||
      status >= std::ssize(kStatusNames)) {
    return damaged_items();
  }
  return ItemRow{row.integer(0),
                 passages,
                 row.integer(2),
                 static_cast<Kind>(kind),
                 static_cast<Status>(status),
                 row.maybe_integer(5),
                 row.integer(6) != 0,
                 static_cast<Privacy>(privacy)};
}

}  // namespace keepstone
