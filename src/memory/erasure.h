#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "memory/items.h"
#include "memory/mind.h"

namespace keepstone {

/// What the owner wants forgotten: the items that pass `filter` and, where given, are among `ids`
/// and hold the text `matching`.
struct ErasureRequest {
  /// As typed.
  std::vector<std::string> ids;
  /// Found anywhere in a text, a speaker's name or a title, whatever its case, accents or spacing.
  std::string matching;
  Filter filter;
  /// How many items the owner was shown. If another number would go, none does.
  std::optional<std::int64_t> expected;
};

struct Receipt {
  /// The items asked for, then those derived from them.
  std::vector<Id> items;
  std::int64_t derived = 0;
  /// Ids asked for that had been forgotten before.
  std::int64_t already_erased = 0;
  /// A title goes when it shares a word with an erased message, or its conversation is left empty.
  std::int64_t titles = 0;
  /// Imported files that still exist, and that Keepstone never changes.
  std::vector<std::string> source_files;
  /// What is not finished, and why.
  std::vector<std::string> pending;
};

/// What `forget` would erase. Fails with `not_found` for an id that names nothing.
[[nodiscard]] Result<Receipt> preview_erasure(Mind& mind, const ErasureRequest& request,
                                              Task& task);

/// Commits an erasure event, which takes the bodies, terms and vectors with it, then scrubs the
/// files. With nothing pending, no file in the home holds the text in any form.
[[nodiscard]] Result<Receipt> forget(Mind& mind, const ErasureRequest& request, Task& task);

}  // namespace keepstone
