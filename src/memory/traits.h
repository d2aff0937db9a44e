#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "base/periods.h"
#include "index/terms.h"

namespace keepstone {

/// What kind of thing a passage says, whatever it is about. The views store these bytes.
struct Traits {
  /// The first date that it mentions, as in "we moved last week". No days if it has none.
  Day mentioned_first = 0;
  std::uint16_t mentioned_days = 0;
  /// How much of it is questions, out of 255.
  std::uint8_t asking = 0;
  /// How many capitalised words stand inside a sentence.
  std::uint8_t names = 0;
  /// A bit for each `Cue` among its words.
  std::uint32_t cues = 0;

  [[nodiscard]] bool has(Cue cue) const { return ((cues >> std::to_underlying(cue)) & 1U) != 0; }
};

/// `tokens` are those of `text`. Dates are read only if it is known when the text was said.
[[nodiscard]] Traits traits_of(std::string_view text, std::span<const Token> tokens,
                               std::optional<Time> said_at);

}  // namespace keepstone
