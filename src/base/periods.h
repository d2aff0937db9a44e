#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/dates.h"
#include "base/text.h"

namespace keepstone {

/// A date on the owner's calendar, as days since 1970-01-01.
using Day = std::int32_t;

[[nodiscard]] Day day_of(Time time);

/// Whole days that some words of a sentence speak of.
struct Period {
  Day first = 0;
  Day last = 0;
  /// No year was said, as in "in July". The days are those of the nearest year.
  bool is_any_year = false;
  /// "Last week" is; "3 March 2024" is not.
  bool is_relative = false;
  ByteRange words;

  /// For `is_any_year`, the same days in the year that brings them nearest to `day`.
  [[nodiscard]] Period nearest_to(Day day) const;
  [[nodiscard]] TimeSpan span() const;
};

/// The dates in running text, such as "on 3 March", "last spring" or "two weeks ago", for someone
/// speaking on `today`. Reads English, and the commonest German and Chinese forms. Weeks start on
/// Monday, and seasons are the northern ones.
[[nodiscard]] std::vector<Period> periods_in(std::string_view text, Day today);

}  // namespace keepstone
