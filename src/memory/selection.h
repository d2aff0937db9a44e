#pragma once

#include <string>
#include <vector>

#include "memory/items.h"

namespace keepstone {

/// Keeps the envelope of an event about many items to some 70 kB.
inline constexpr std::size_t kMostRefsPerEvent = 4096;

/// What is to be forgotten or refiled: the items that `scope` sees and that pass `filter` and,
/// where given, are among `ids` or hold the text `matching`.
struct Selection {
  /// As typed.
  std::vector<std::string> ids;
  /// Found anywhere in a text, a speaker's name or a title, whatever its case, accents or spacing.
  std::string matching;
  Filter filter;
  Scope scope = Scope::everything();
  /// Only what this agent or token stored.
  std::string by;
};

/// Items, the titles that match, and any id given that is erased already. Fails with `not_found`
/// for an id that names nothing. Within a transaction.
[[nodiscard]] Result<std::vector<Position>> select(Store& store, const Selection& request,
                                                   Task& task);

}  // namespace keepstone
