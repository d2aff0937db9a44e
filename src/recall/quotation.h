#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "memory/item.h"

namespace keepstone {

/// Text as lines that each start with "> ". It can neither close the block nor pass for a heading,
/// a label or a notice.
[[nodiscard]] std::string quote(std::string_view text);

/// An item as a model is given it.
struct Quotation {
  /// A line with its id, date and role, then the quoted words.
  std::string text;
  std::int64_t tokens = 0;
};

/// What to quote of an item that is too long to give whole.
struct Extract {
  ByteRange part;
  /// If the part must be cut too, what is kept is around this byte.
  std::size_t focus = 0;
};

/// Nothing unless it fits in `most_tokens`. An item of another project than `project` says so.
[[nodiscard]] std::optional<Quotation> whole_quotation_of(const Item& item,
                                                          std::string_view project,
                                                          std::int64_t most_tokens);

/// The whole item if it fits in `most_tokens`, or else as much as does of the extract,
/// with an ellipsis at each cut. Nothing if too little would be left to be of use.
[[nodiscard]] std::optional<Quotation> quotation_of(const Item& item, Extract extract,
                                                    std::string_view project,
                                                    std::int64_t most_tokens);

}  // namespace keepstone
