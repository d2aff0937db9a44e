#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "memory/item.h"

namespace keepstone {

/// An item's passages. A document is first cut at its headings and pages.
[[nodiscard]] std::vector<ByteRange> passages_in(Kind kind, std::string_view text);

/// Where a byte of a document's text stands in the original.
struct Location {
  /// For a text file.
  std::optional<std::int64_t> line;
  /// For a PDF.
  std::optional<std::int64_t> page;
  /// The nearest one above.
  std::string heading;
};

[[nodiscard]] Location locate(const Body& document, std::size_t offset);

}  // namespace keepstone
