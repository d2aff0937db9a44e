#include "base/dates.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <span>
#include <string>

#include "base/text.h"

namespace keepstone {
namespace {

namespace chrono = std::chrono;

constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::array<std::string_view, 7> kWeekdays = {
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"};

struct Zone {
  std::string_view name;
  int minutes;
};
// Abbreviations with several common meanings (IST, CST) are left out rather than guessed.
constexpr auto kZones = std::to_array<Zone>(
    {{"z", 0},      {"utc", 0},    {"gmt", 0},    {"ut", 0},     {"wet", 0},    {"west", 60},
     {"bst", 60},   {"cet", 60},   {"cest", 120}, {"mez", 60},   {"mesz", 120}, {"eet", 120},
     {"eest", 180}, {"msk", 180},  {"sgt", 480},  {"hkt", 480},  {"jst", 540},  {"kst", 540},
     {"aest", 600}, {"aedt", 660}, {"nzst", 720}, {"nzdt", 780}, {"brt", -180}, {"est", -300},
     {"edt", -240}, {"cdt", -300}, {"mst", -420}, {"mdt", -360}, {"pst", -480}, {"pdt", -420}});

/// A cursor over lower-case text. Copy it to try a reading that may not fit.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  bool eat(std::string_view wanted) {
    if (!rest_.starts_with(wanted)) return false;
    rest_.remove_prefix(wanted.size());
    return true;
  }
  /// Gives the character eaten, or NUL.
  char eat_one_of(std::string_view choices) {
    if (rest_.empty() || !choices.contains(rest_.front())) return '\0';
    return take(1).front();
  }
  void skip(std::string_view choices) { run_of(choices); }
  std::string_view digits() { return run_of("0123456789"); }
  std::string_view letters() { return run_of("abcdefghijklmnopqrstuvwxyz"); }

  /// Eats a name or an abbreviation of at least three letters, and gives its place from 1.
  int name_among(std::span<const std::string_view> names) {
    Scanner ahead = *this;
    const std::string_view word = ahead.letters();
    const auto found =
        std::ranges::find_if(names, [&](auto name) { return name.starts_with(word); });
    if (word.size() < 3 || found == names.end()) return 0;
    *this = ahead;
    return static_cast<int>(found - names.begin()) + 1;
  }

 private:
  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }
  std::string_view run_of(std::string_view choices) {
    return take(rest_.find_first_not_of(choices));
  }

  std::string_view rest_;
};

/// -1 unless there are one to four digits.
int value_of(std::string_view digits) {
  return digits.size() > 4 ? -1 : static_cast<int>(parse_integer(digits).value_or(-1));
}

Time midnight_of(chrono::year_month_day date) {
  return Time{chrono::sys_days(date).time_since_epoch().count()} * kDay;
}

std::optional<Time> date_of(std::string_view year_digits, int month, int day) {
  int year = value_of(year_digits);
  if (year_digits.size() == 2) year += year < 70 ? 2000 : 1900;
  if (year < 1000 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
  const chrono::year_month_day date = chrono::year(year) / month / day;
  return date.ok() ? std::optional(midnight_of(date)) : std::nullopt;
}

int ordinal_day(Scanner& in, std::string_view digits) {
  for (const std::string_view ending : {"st", "nd", "rd", "th"}) in.eat(ending);
  in.skip(" ,.-/");
  return value_of(digits);
}

std::optional<Time> scan_date(Scanner& in, DateOrder order) {
  if (in.name_among(kWeekdays) != 0) in.skip(" ,.");
  if (const int month = in.name_among(kMonths); month != 0) {
    in.skip(" .-/");
    const int day = ordinal_day(in, in.digits());
    return date_of(in.digits(), month, day);
  }
  const std::string_view first = in.digits();
  if (first.size() == 8) {
    return date_of(first.substr(0, 4), value_of(first.substr(4, 2)), value_of(first.substr(6)));
  }
  Scanner named = in;
  const int day = ordinal_day(named, first);
  if (const int month = named.name_among(kMonths); month != 0) {
    in = named;
    in.skip(" ,.-/");
    return first.size() == 4 ? date_of(first, month, value_of(in.digits()))
                             : date_of(in.digits(), month, day);
  }
  const char separator = in.eat_one_of("-/.");
  const int second = value_of(in.digits());
  if (separator == '\0' || in.eat_one_of("-/.") != separator) return std::nullopt;
  const std::string_view third = in.digits();
  if (first.size() == 4) return date_of(first, second, value_of(third));
  if (separator == '.' || order == DateOrder::day_first) {
    return date_of(third, second, value_of(first));
  }
  return date_of(third, value_of(first), second);
}

/// Adds the time of day to `time`.
bool scan_clock(Scanner& in, WrittenTime& time) {
  std::string_view hours = in.digits();
  std::string_view minutes;
  std::string_view seconds;
  if (hours.size() == 4 || hours.size() == 6) {
    minutes = hours.substr(2, 2);
    seconds = hours.substr(4);
    hours = hours.substr(0, 2);
  } else if (in.eat(":")) {
    minutes = in.digits();
    if (in.eat(":")) seconds = in.digits();
  }
  int hour = value_of(hours);
  const int minute = value_of(minutes);
  const int second = seconds.empty() ? 0 : value_of(seconds);
  int millisecond = 0;
  if (!seconds.empty() && in.eat_one_of(".,") != '\0') {
    millisecond = value_of((std::string(in.digits()) + "000").substr(0, 3));
  }
  in.skip(" ");
  const bool morning = in.eat("am") || in.eat("a.m.");
  if (morning || in.eat("pm") || in.eat("p.m.")) {
    if (hour < 1 || hour > 12) return false;
    hour = (hour % 12) + (morning ? 0 : 12);
  }
  if (hour < 0 || hour > 23 || minute < 0 || minute > 59 || second < 0 || second > 60) return false;
  time.wall_clock += (hour * kHour) + (minute * kMinute) + (second * kSecond) + millisecond;
  time.precision = seconds.empty() ? kMinute : kSecond;
  return true;
}

bool scan_zone(Scanner& in, WrittenTime& time) {
  in.skip(" ");
  if (const std::string_view name = in.letters(); !name.empty()) {
    const auto* zone = std::ranges::find(kZones, name, &Zone::name);
    if (zone == kZones.end()) return false;
    time.offset = zone->minutes * kMinute;
  }
  if (const char sign = in.eat_one_of("+-"); sign != '\0') {
    const std::string_view digits = in.digits();
    const int hours = value_of(digits.substr(0, 2));
    int minutes = digits.size() > 2 ? value_of(digits.substr(2)) : 0;
    if (in.eat(":")) minutes = value_of(in.digits());
    if (hours < 0 || hours > 14 || minutes < 0 || minutes > 59) return false;
    time.offset = ((hours * kHour) + (minutes * kMinute)) * (sign == '-' ? -1 : 1);
  }
  in.skip(" ");
  // JavaScript ends with the zone's long name in brackets.
  return in.done() || (time.offset && in.eat("("));
}

TimeSpan local_span(Time first_wall_clock, Time end_wall_clock) {
  return {from_wall_clock(first_wall_clock), from_wall_clock(end_wall_clock) - 1};
}

TimeSpan months_from(chrono::year_month first, int count) {
  return local_span(midnight_of(first / 1), midnight_of((first + chrono::months(count)) / 1));
}

/// The calendar day, week (from Monday), month or year that lies `back` of them before now.
std::optional<TimeSpan> period_before(Time now, std::string_view unit, int back) {
  if (back < 0) return std::nullopt;
  const chrono::sys_days today(
      chrono::floor<chrono::days>(chrono::milliseconds(to_wall_clock(now))));
  const chrono::year_month_day date(today);
  if (unit.ends_with('s')) unit.remove_suffix(1);
  if (unit == "day") {
    const Time start = midnight_of(today - chrono::days(back));
    return local_span(start, start + kDay);
  }
  if (unit == "week") {
    const Time start =
        midnight_of(today - (chrono::weekday(today) - chrono::Monday) - chrono::weeks(back));
    return local_span(start, start + (7 * kDay));
  }
  if (unit == "month") return months_from(date.year() / date.month() - chrono::months(back), 1);
  if (unit == "year") return months_from((date.year() - chrono::years(back)) / 1, 12);
  return std::nullopt;
}

std::optional<TimeSpan> parse_period(std::string_view text, Time now) {
  if (text == "now") return TimeSpan{now, now};
  if (text == "today") return period_before(now, "day", 0);
  if (text == "yesterday") return period_before(now, "day", 1);
  if (text.starts_with("this ")) return period_before(now, text.substr(5), 0);
  if (text.starts_with("last ")) return period_before(now, text.substr(5), 1);
  Scanner in(text);
  const std::string_view number = in.digits();
  if (number.size() == 4 && in.done()) return months_from(chrono::year(value_of(number)) / 1, 12);
  if (number.size() == 4 && in.eat("-")) {
    const int month = value_of(in.digits());
    if (!in.done() || month < 1 || month > 12) return std::nullopt;
    return months_from(chrono::year(value_of(number)) / month, 1);
  }
  in.skip(" ");
  const std::string_view unit = in.letters();
  if (!in.eat(" ago") || !in.done()) return std::nullopt;
  return period_before(now, unit, value_of(number));
}

}  // namespace

Time WrittenTime::instant() const { return offset ? portable() : from_wall_clock(wall_clock); }

std::optional<WrittenTime> parse_time(std::string_view text, DateOrder order) {
  constexpr std::size_t kLongestTime = 120;
  if (text.size() > kLongestTime) return std::nullopt;
  const std::string plain = fold_case(trim(text));
  if (const auto instant = parse_number(plain).and_then(from_epoch)) {
    return WrittenTime{.wall_clock = *instant, .offset = 0};
  }
  Scanner in(plain);
  const auto date = scan_date(in, order);
  if (!date) return std::nullopt;
  WrittenTime time{.wall_clock = *date, .precision = kDay};
  if (in.done()) return time;
  in.skip(" ,t_");
  in.eat("at ");
  if (!scan_clock(in, time) || !scan_zone(in, time)) return std::nullopt;
  return time;
}

std::optional<WrittenTime> parse_unambiguous_time(std::string_view text) {
  const auto day_first = parse_time(text, DateOrder::day_first);
  const auto month_first = parse_time(text, DateOrder::month_first);
  if (day_first && month_first && day_first != month_first) return std::nullopt;
  return day_first ? day_first : month_first;
}

std::optional<TimeSpan> parse_time_span(std::string_view text, Time now) {
  if (const auto period = parse_period(fold_case(trim(text)), now)) return period;
  const auto time = parse_unambiguous_time(text);
  if (!time) return std::nullopt;
  WrittenTime end = *time;
  end.wall_clock += time->precision;
  return TimeSpan{time->instant(), end.instant() - 1};
}

}  // namespace keepstone
