#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "recall/remarks.h"

namespace keepstone {

/// Text as lines that each start with "> ". It can neither close the block nor pass for a heading,
/// a label or a notice.
[[nodiscard]] std::string quote(std::string_view text);

/// An item as a model is given it.
struct Quotation {
  /// A line with its id, date and role, then the quoted words.
  std::string text;
  std::int64_t tokens = 0;
  /// The bytes of the item's text that it gives.
  ByteRange part;
};

/// What to quote of an item that is too long to give whole.
struct Extract {
  ByteRange part;
  /// If the part must be cut too, what is kept is around this byte.
  std::size_t focus = 0;
};

/// What a label says beyond the item itself.
struct Framing {
  /// The current one. An item of another says so.
  std::string_view project;
  const Remarks* remarks = nullptr;
};

/// Nothing unless it fits in `most_tokens`.
[[nodiscard]] std::optional<Quotation> whole_quotation_of(const Item& item, Framing framing,
                                                          std::int64_t most_tokens);

/// The whole item if it fits in `most_tokens`, or else as much as does of the extract,
/// with an ellipsis at each cut. Nothing if too little would be left to be of use.
[[nodiscard]] std::optional<Quotation> quotation_of(const Item& item, Extract extract,
                                                    Framing framing, std::int64_t most_tokens);

/// For a procedure that is too long to give whole: its trigger, and none of its steps.
[[nodiscard]] Quotation mention_of(const Item& procedure, Framing framing);

}  // namespace keepstone
