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
constexpr std::size_t kMostWordsOfATime = 10;

/// Cuts the first match out of `text`, and gives it folded.
std::string take_match(const Regex& pattern, std::string& text) {
  const auto found = pattern.find(text);
  if (!found) return "";
  std::string taken = fold_case(found->of(text));
  text.erase(found->begin, found->end - found->begin);
  return taken;
}

/// In tenths, of "an", "half an", "1.5" or "twenty".
std::optional<std::int64_t> tenths_in(std::string_view words) {
  static const Regex decimal(R"(\d+\.\d)");
  if (words.contains("half a")) return 5;
  if (words.contains(" a ") || words.contains(" an ") || words.contains(" one ")) return 10;
  if (const auto found = decimal.find(words)) {
    std::string digits(found->of(words));
    std::erase(digits, '.');
    return parse_integer(digits);
  }
  const std::vector<Value> values = values_in(words_of(words));
  const auto count = values.empty() ? std::nullopt : parse_integer(values.front().text);
  return count.transform(
      [](std::int64_t whole) { return std::min<std::int64_t>(whole, 9999) * 10; });
}

/// "In 2 hours", or "in 2 hours and 30 minutes".
std::optional<Time> take_delay(std::string& text) {
  static constexpr std::string_view kAmount =
      R"((?:half an?|an?|\d{1,4}(?:\.\d)?|[a-z]+(?:-[a-z]+)?) ?(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r|day|week)s?\b)";
  static const Regex first(fmt(R"((?i)\bin {})", kAmount));
  static const Regex more(fmt(R"((?i)^\s*(?:, |and )?{})", kAmount));
  static constexpr auto kUnits =
      std::to_array<std::pair<std::string_view, Time>>({{"week", 7 * kDay},
                                                        {"day", kDay},
                                                        {"hour", kHour},
                                                        {"hr", kHour},
                                                        {"min", kMinute},
                                                        {"sec", kSecond}});
  std::optional<Time> delay;
  for (const Regex* pattern : {&first, &more}) {
    std::string rest = text;
    const std::string words = take_match(*pattern, rest);
    const auto tenths = tenths_in(words);
    const auto* unit =
        std::ranges::find_if(kUnits, [&](const auto& each) { return words.contains(each.first); });
    if (!tenths || unit == kUnits.end()) break;
    text = std::move(rest);
    delay = delay.value_or(0) + (*tenths * unit->second / 10);
  }
  return delay;
}

struct TimeOfDay {
  /// Past 24 hours for the small hours of "tonight".
  Time since_midnight = 0;
  /// "At 5" may be either.
  bool may_be_later = false;
};

/// "At five" as "at 5".
void spell_the_hour_in_digits(std::string& text) {
  static const Regex spelled(
      R"((?i)\b(?:at|by) (one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)\b)");
  const auto found = spelled.find(text);
  if (!found) return;
  const std::int64_t hour = tenths_in(fmt(" {} ", fold_case(found->of(text)))).value_or(0) / 10;
  text.replace(found->begin, found->end - found->begin, std::to_string(hour));
}

Time usual_time_of(std::string_view part_of_day) {
  if (part_of_day.contains("midnight")) return kDay;
  if (part_of_day.contains("afternoon")) return 15 * kHour;
  if (part_of_day.contains("noon") || part_of_day.contains("midday")) return kNoon;
  return part_of_day.contains("morning") ? kUsualHour : 19 * kHour;
}

std::optional<TimeOfDay> take_time_of_day(std::string& text) {
  static const Regex clock(
      R"((?i)\b(?:(?:at|by) )?\d{1,2}(?:[:.]\d\d)? ?[ap]\.?m\b\.?|\b(?:(?:at|by) )?\d{1,2}:\d\d\b|\b(?:at|by) \d{1,2}(?:\.\d\d)?(?: o'clock)?\b)");
  static const Regex part(
      R"((?i)\b(?:(?:this|in the|at) )?(?:morning|afternoon|evening|tonight|midnight|night|noon|midday)\b)");
  static const Regex number(R"(\d+)");
  const std::string part_of_day = take_match(part, text);
  std::string rest = text;
  spell_the_hour_in_digits(rest);
  const std::string written = take_match(clock, rest);
  std::array<std::int64_t, 2> parts{};
  for (std::size_t i = 0; const ByteRange range : number.find_all(written))
    parts.at(i++) = parse_integer(range.of(written)).value_or(0);
  const auto [hour, minute] = parts;
  if (written.empty() || hour > 23 || minute > 59) {
    if (part_of_day.empty()) return std::nullopt;
    return TimeOfDay{usual_time_of(part_of_day)};
  }
  text = std::move(rest);
  const bool is_late = !part_of_day.empty() && !part_of_day.contains("morning");
  const bool is_pm = written.contains('p') || (is_late && !written.contains('m'));
  const bool has_half = written.contains('m') || !part_of_day.empty();
  const Time time = ((has_half ? hour % 12 : hour) * kHour) + (minute * kMinute);
  if (part_of_day.contains("night") && !written.contains('p') && hour <= 12 && time < 5 * kHour)
    return TimeOfDay{kDay + time};
  const bool has_leading_zero = number.find(written)
                                    .transform([&](ByteRange r) { return written[r.begin] == '0'; })
                                    .value_or(false);
  return TimeOfDay{is_pm || (has_half && hour > 12) ? time + kNoon : time,
                   !has_half && hour < 12 && !has_leading_zero};
}

/// "In 2 months" and "on the 15th".
std::optional<Day> take_day_by_months(std::string& text, Day today) {
  using namespace std::chrono;
  static const Regex months_on(R"((?i)\bin (?:an?|\d{1,3}|[a-z]+) (?:month|year)s?\b)");
  static const Regex day_of_month(R"((?i)\bthe (?:[12]?\d|3[01])(?:st|nd|rd|th)\s*$)");
  const auto as_day = [](year_month_day date) {
    return static_cast<Day>(sys_days(date).time_since_epoch().count());
  };
  const year_month_day now{sys_days(days(today))};
  const year_month month = now.year() / now.month();
  std::string rest = text;
  const std::string delay = take_match(months_on, rest);
  const auto tenths = tenths_in(delay.empty() ? take_match(day_of_month, rest) : delay);
  if (!tenths || *tenths == 0) return std::nullopt;
  text = std::move(rest);
  if (!delay.empty()) {
    const year_month then = month + months(*tenths / 10 * (delay.contains("year") ? 12 : 1));
    return as_day(then / std::min(now.day(), (then / last).day()));
  }
  for (year_month then = month;; then += months(1)) {
    const year_month_day date = then / day(static_cast<unsigned>(*tenths / 10));
    if (date.ok() && as_day(date) > today) return as_day(date);
  }
}

/// Today's own weekday means today only if `is_still_ahead`, and it is not called "next".
std::optional<Day> take_day(std::string& text, Day today, bool is_still_ahead) {
  static const Regex weekday(
      R"((?i)\b(?:(?:on|this|next) )?(?:mon|tues|wednes|thurs|fri|satur|sun)day\b)");
  static const Regex day_after(R"((?i)\bday after tomorrow\b)");
  static constexpr std::array<std::string_view, 7> kWeekdays = {
      "sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"};
  const std::string name = take_match(weekday, text);
  if (!take_match(day_after, text).empty()) return today + 2;
  if (const auto day = take_day_by_months(text, today)) return day;
  for (Period period : periods_in(text, today)) {
    if (period.is_any_year && period.last < today)
      period = period.nearest_to(today + (kDaysOfAYear / 2));
    if (period.last < today) continue;
    text.erase(period.words.begin, period.words.end - period.words.begin);
    return std::max(period.first, today);
  }
  const Day first = is_still_ahead && !name.starts_with("next") ? today : today + 1;
  for (Day day = first; day < first + kDaysOfAWeek; ++day) {
    const std::chrono::weekday its{std::chrono::sys_days(std::chrono::days(day))};
    if (name.ends_with(kWeekdays[its.c_encoding()])) return day;
  }
  return std::nullopt;
}

/// Nothing unless all of its words are about the time.
std::optional<Time> time_meant_by(std::string phrase, Time now) {
  static const Regex filler(R"((?i)^(?:[\s,.:]|\b(?:on|by|the|at|for|when it(?:'s| is))\b)*$)");
  const std::optional<Time> delay = take_delay(phrase);
  if (delay && has_match(filler, phrase) && (*delay < kDay || *delay % kDay != 0))
    return now + *delay;
  const std::optional<TimeOfDay> time = take_time_of_day(phrase);
  Time hour = time ? time->since_midnight : kUsualHour;
  // Nobody means five in the morning without saying so.
  if (time && time->may_be_later && hour < 7 * kHour) hour += kNoon;
  const Day today = day_of(now);
  const std::optional<Day> day =
      delay ? day_of(now + *delay)
            : take_day(phrase, today, time && from_wall_clock((today * kDay) + hour) > now);
  if ((!time && !day) || !has_match(filler, phrase)) return std::nullopt;
  const Time midnight = day.value_or(today) * kDay;
  Time at = from_wall_clock(midnight + hour);
  if (at <= now && time && time->may_be_later && hour < kNoon)
    at = from_wall_clock(midnight + hour + kNoon);
  if (at <= now) at = day ? now + kHour : from_wall_clock(midnight + kDay + hour);
  return at;
}

/// The longest ending of `text` that, after `before`, names a time.
Due due_at_the_end(const std::string& before, std::string_view text, Time now) {
  static const Regex opening(
      R"((?i)\b(?:in|at|on|by|this|next|today|tonight|tomorrow|the day after|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b)");
  for (const ByteRange range : opening.find_all(text)) {
    const std::string_view ending = text.substr(range.begin);
    if (std::cmp_greater(std::ranges::count(ending, ' '), kMostWordsOfATime) ||
        (!before.empty() && fold_case(range.of(text)) != "at"))
      continue;
    if (const auto at = time_meant_by(fmt("{} {}", before, ending), now))
      return {at, std::string(trim(text.substr(0, range.begin)))};
  }
  return {.rest = std::string(text)};
}

}  // namespace

Due due_in(std::string_view written, Time now) {
  static const Regex impossible(
      R"((?i)\bat (?:(?:2[4-9]|[3-9]\d):\d\d|\d\d?:[6-9]\d)\b|\b(?:3[01](?:st|th)? (?:of )?feb|31(?:st)? (?:of )?(?:apr|jun|sep|nov)|feb\w* 3[01]|(?:april|june|september|november) 31))");
  static const Regex repeating(
      R"((?i)\b(?:every|each) (?:other |\d+ )?(?:\w*day|morning|evening|night|hour|week|month|year|minute)s?\b|^(?:daily|weekly|monthly)\b)");
  static const Regex word(R"(\S+)");
  static const Regex ends_in_filler(R"((?i)\b(?:on|by|the|at|for)$)");
  const std::string text = collapse_space(written);
  if (has_match(impossible, text)) return {.is_impossible = true};
  if (has_match(repeating, text)) return {.repeats = true};
  const std::vector<ByteRange> words = word.find_all(text);
  for (const ByteRange last : words | std::views::take(kMostWordsOfATime) | std::views::reverse) {
    const std::string start = text.substr(0, last.end);
    const auto at = has_match(ends_in_filler, start) ? std::nullopt : time_meant_by(start, now);
    if (!at) continue;
    const std::string_view rest = trim(std::string_view(text).substr(last.end));
    // "Tomorrow to call Bo at 5" has its hour last. "Tomorrow that the train goes at 5" has none.
    const Due with_hour = rest.starts_with("to ") ? due_at_the_end(start, rest, now) : Due{};
    return with_hour.at ? with_hour : Due{at, std::string(rest)};
  }
  return due_at_the_end("", text, now);
}

}  // namespace keepstone
