#include "base/time.h"

#include <chrono>
#include <cmath>
#include <ctime>

#include "base/result.h"

namespace keepstone {
namespace {

std::time_t whole_seconds(Time time) {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::milliseconds(time)).count();
}

std::tm utc_fields(Time time) {
  const std::time_t seconds = whole_seconds(time);
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  return fields;
}

}  // namespace

std::string format_time(Time time) {
  const std::tm at = utc_fields(time);
  return fmt("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", at.tm_year + 1900, at.tm_mon + 1, at.tm_mday,
             at.tm_hour, at.tm_min, at.tm_sec);
}

std::string format_local(Time time) {
  std::string text = format_time(to_wall_clock(time)).substr(0, 16);
  text[10] = ' ';
  return text;
}

Time to_wall_clock(Time time) {
  const std::time_t seconds = whole_seconds(time);
  std::tm fields{};
  localtime_r(&seconds, &fields);
  return time + (fields.tm_gmtoff * kSecond);
}

Time from_wall_clock(Time wall_clock) {
  std::tm fields = utc_fields(wall_clock);
  fields.tm_isdst = -1;
  return wall_clock + ((std::mktime(&fields) - whole_seconds(wall_clock)) * kSecond);
}

std::optional<Time> from_epoch(double count) {
  constexpr double kEarliestSeconds = 1e8;  // 1973
  constexpr double kLatestSeconds = 1e11;   // 5138
  for (const double per_second : {1.0, 1e3, 1e6, 1e9}) {
    const double seconds = count / per_second;
    if (seconds >= kEarliestSeconds && seconds < kLatestSeconds) return std::llround(seconds * 1e3);
  }
  return std::nullopt;
}

}  // namespace keepstone
