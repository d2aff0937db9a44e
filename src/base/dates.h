#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/time.h"

namespace keepstone {

/// How to read a date such as 01/02/2024.
enum class DateOrder : std::uint8_t { day_first, month_first };

/// A time as somebody wrote it.
struct WrittenTime {
  /// The date and time on the writer's clock, counted as if it were UTC.
  Time wall_clock = 0;
  /// Ahead of UTC. Absent when no zone was written.
  std::optional<Time> offset;
  /// How long the written time lasts: a day for a bare date, a minute for 10:30.
  Time precision = kSecond;

  /// With no zone written, the owner's is assumed.
  [[nodiscard]] Time instant() const;
  /// The same on every machine, whatever its zone.
  [[nodiscard]] Time portable() const { return wall_clock - offset.value_or(0); }

  friend bool operator==(const WrittenTime&, const WrittenTime&) = default;
};

/// Reads ISO 8601, RFC 2822, dates with English month names, numeric dates in the given order,
/// and epoch numbers. The order matters only where the year comes last and the separator is not
/// a dot: 01.02.2024 is day first wherever it is used.
[[nodiscard]] std::optional<WrittenTime> parse_time(std::string_view text, DateOrder order);

/// The same with no order given. Nothing for a date that could be read in two ways.
[[nodiscard]] std::optional<WrittenTime> parse_unambiguous_time(std::string_view text);

/// From `first` to `last`, both included.
struct TimeSpan {
  Time first = 0;
  Time last = 0;
};

/// Reads a time typed as an option: anything `parse_time` reads in one way only, "2026",
/// "2026-03", "now", "today", "yesterday", "last week" or "3 days ago".
[[nodiscard]] std::optional<TimeSpan> parse_time_span(std::string_view text, Time now);

}  // namespace keepstone
