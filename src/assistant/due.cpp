#include "assistant/due.h"

#include "assistant/wording.h"
#include "base/periods.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr Time kUsualHour = 9 * kHour;
constexpr Time kNoon = 12 * kHour;
constexpr Day kDaysOfAWeek = 7;
constexpr Day kDaysOfAYear = 366;

/// Cuts the first match out of `text`, and gives it folded.
std::string take_match(const Regex& pattern, std::string& text) {
  const auto found = pattern.find(text);
  if (!found) return "";
  std::string taken = fold_case(found->of(text));
  text.erase(found->begin, found->end - found->begin);
  return taken;
}

std::optional<Time> take_delay(std::string& text) {
  static const Regex delay(
      R"((?i)\bin (?:half an|an?|\d{1,4}|[a-z]+(?:-[a-z]+)?) ?(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week)s?\b)");
  static constexpr auto kUnits =
      std::to_array<std::pair<std::string_view, Time>>({{"week", 7 * kDay},
                                                        {"day", kDay},
                                                        {"hour", kHour},
                                                        {"hr", kHour},
                                                        {"min", kMinute},
                                                        {"sec", kSecond}});
  std::string rest = text;
  const std::string words = take_match(delay, rest);
  const std::vector<Value> values = values_in(words_of(words));
  std::optional<std::int64_t> count =
      values.empty() ? std::nullopt : parse_integer(values.front().text);
  if (words.starts_with("in a ") || words.starts_with("in an ") || words.starts_with("in one "))
    count = 1;
  for (const auto& [name, length] : kUnits) {
    const bool is_half = words.starts_with("in half");
    if (!words.contains(name) || !(count || is_half)) continue;
    text = std::move(rest);
    return is_half ? length / 2 : *count * length;
  }
  return std::nullopt;
}

struct TimeOfDay {
  Time since_midnight = 0;
  /// "At 5" may be either.
  bool may_be_later = false;
};

std::optional<TimeOfDay> take_time_of_day(std::string& text) {
  static const Regex clock(
      R"((?i)\b(?:(?:at|by) )?\d{1,2}(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\b(?:(?:at|by) )?\d{1,2}:\d\d\b|\b(?:at|by) \d{1,2}(?: o'clock)?\b)");
  static const Regex part(
      R"((?i)\b(?:(?:this|in the|at) )?(?:morning|afternoon|evening|tonight|night|noon|midday)\b)");
  static const Regex number(R"(\d+)");
  const std::string part_of_day = take_match(part, text);
  const bool is_late = !part_of_day.empty() && !part_of_day.contains("morning");
  std::string rest = text;
  const std::string written = take_match(clock, rest);
  std::array<std::int64_t, 2> parts{};
  for (std::size_t i = 0; const ByteRange range : number.find_all(written))
    parts.at(i++) = parse_integer(range.of(written)).value_or(0);
  const auto [hour, minute] = parts;
  if (written.empty() || hour > 23 || minute > 59) {
    if (part_of_day.empty()) return std::nullopt;
    if (part_of_day.contains("afternoon")) return TimeOfDay{15 * kHour};
    if (part_of_day.contains("noon") || part_of_day.contains("midday")) return TimeOfDay{kNoon};
    return TimeOfDay{is_late ? 19 * kHour : kUsualHour};
  }
  text = std::move(rest);
  const bool is_pm = written.contains('p') || (is_late && !written.contains('m'));
  const bool has_half = written.contains('m') || !part_of_day.empty();
  const Time time = ((has_half ? hour % 12 : hour) * kHour) + (minute * kMinute);
  const bool has_leading_zero = number.find(written)
                                    .transform([&](ByteRange r) { return written[r.begin] == '0'; })
                                    .value_or(false);
  return TimeOfDay{is_pm || (has_half && hour > 12) ? time + kNoon : time,
                   !has_half && hour < 12 && !has_leading_zero};
}

std::optional<Day> take_day(std::string& text, Day today) {
  static const Regex weekday(
      R"((?i)\b(?:(?:on|this|next) )?(?:mon|tues|wednes|thurs|fri|satur|sun)day\b)");
  static const Regex dangling(R"((?i)\b(?:on|by)(?: the)? $)");
  // 1970 began on a Thursday.
  static constexpr std::array<std::string_view, 7> kWeekdays = {
      "thursday", "friday", "saturday", "sunday", "monday", "tuesday", "wednesday"};
  const std::string name = take_match(weekday, text);
  for (Period period : periods_in(text, today)) {
    if (period.is_any_year && period.last < today)
      period = period.nearest_to(today + (kDaysOfAYear / 2));
    if (period.last < today) continue;
    const auto lead = dangling.find(std::string_view(text).substr(0, period.words.begin));
    const std::size_t begin = lead ? lead->begin : period.words.begin;
    text.erase(begin, period.words.end - begin);
    return std::max(period.first, today);
  }
  for (Day day = today + 1; day <= today + kDaysOfAWeek; ++day) {
    if (name.ends_with(kWeekdays[static_cast<std::size_t>(day % kDaysOfAWeek)])) return day;
  }
  return std::nullopt;
}

}  // namespace

Due due_in(std::string_view text, Time now) {
  static const Regex impossible(
      R"((?i)\bat (?:(?:2[4-9]|[3-9]\d):\d\d|\d\d?:[6-9]\d)\b|\b(?:3[01](?:st|th)? (?:of )?feb|31(?:st)? (?:of )?(?:apr|jun|sep|nov)|feb\w* 3[01]|(?:april|june|september|november) 31))");
  if (has_match(impossible, text)) return {.is_impossible = true};
  std::string rest(text);
  const std::optional<Time> delay = take_delay(rest);
  if (delay && *delay < kDay) return {now + *delay, collapse_space(rest)};
  const std::optional<TimeOfDay> time = take_time_of_day(rest);
  const std::optional<Day> day = delay ? day_of(now + *delay) : take_day(rest, day_of(now));
  if (!time && !day) return {.rest = collapse_space(rest)};
  Time hour = time ? time->since_midnight : kUsualHour;
  // Nobody means five in the morning without saying so.
  if (time && time->may_be_later && hour < 7 * kHour) hour += kNoon;
  const Time midnight = day.value_or(day_of(now)) * kDay;
  Time at = from_wall_clock(midnight + hour);
  if (at <= now && time && time->may_be_later && hour < kNoon)
    at = from_wall_clock(midnight + hour + kNoon);
  if (at <= now) at = day ? now + kHour : from_wall_clock(midnight + kDay + hour);
  return {at, collapse_space(rest)};
}

}  // namespace keepstone
