#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace keepstone {

/// Milliseconds since 1970-01-01T00:00:00Z.
using Time = std::int64_t;

inline constexpr Time kSecond = 1000;
inline constexpr Time kMinute = 60 * kSecond;
inline constexpr Time kHour = 60 * kMinute;
inline constexpr Time kDay = 24 * kHour;

/// RFC 3339 in UTC, to the second.
[[nodiscard]] std::string format_time(Time time);

/// "2026-03-04 10:00" in the owner's time zone.
[[nodiscard]] std::string format_local(Time time);

/// What the owner's clock shows at `time`, counted as if it were UTC; and the reverse.
[[nodiscard]] Time to_wall_clock(Time time);
[[nodiscard]] Time from_wall_clock(Time wall_clock);

/// Reads seconds, milliseconds, microseconds or nanoseconds since 1970, told apart by size.
/// Nothing for numbers too small to be a message's time: exports write 0 for "unknown".
[[nodiscard]] std::optional<Time> from_epoch(double count);

}  // namespace keepstone
