#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace keepstone {

/// A word, by the part that it can play in a date.
struct DateWord {
  enum class Is : std::uint8_t {
    other,
    /// In digits or spelled out.
    number,
    /// "A few": `value` is a guess.
    few,
    /// Digits with separators, such as 2024-03-05.
    numeric_date,
    /// `value` counts from 1 for January, 0 for Sunday, and is the first month of a season.
    month,
    weekday,
    season,
    /// `value` is its usual length in days.
    unit,
    weekend,
    /// "Morning", "night".
    part_of_day,
    /// "Yesterday": `value` is the days from today.
    named_day,
    /// "Last", "this", "next": `value` is -1, 0 or 1.
    step,
    past,
    ago,
    /// German's "ago", which comes first.
    ago_before,
    /// "In", "on", "during".
    preposition,
    since,
    /// "Between" and "from", which may open a range, and "and" and "to", which may close it.
    opening,
    joining,
    of,
    the,
    a,
  };

  Is is = Is::other;
  int value = 0;
  ByteRange range;
};

/// Chinese dates come out as the English words would.
[[nodiscard]] std::vector<DateWord> date_words_in(std::string_view text);

/// Whether text with this lower-case word in it may tell a time.
[[nodiscard]] bool tells_time(std::string_view word);
[[nodiscard]] bool is_spelled_number(std::string_view word);

}  // namespace keepstone
