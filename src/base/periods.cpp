#include "base/periods.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include "base/date_words.h"

namespace keepstone {
namespace {

namespace chrono = std::chrono;
using Is = DateWord::Is;

constexpr int kWeek = 7;
constexpr int kMonth = 30;
constexpr double kYear = 365.2425;

Day day_of(chrono::year_month_day date) {
  return static_cast<Day>(chrono::sys_days(date).time_since_epoch().count());
}

chrono::year_month_day civil_day(Day day) { return chrono::sys_days(chrono::days(day)); }

Day day_on(Time wall_clock) {
  return static_cast<Day>(chrono::floor<chrono::days>(chrono::milliseconds(wall_clock)).count());
}

Period period_of_months(chrono::year_month start, int count) {
  return {day_of(start / 1), day_of((start + chrono::months(count)) / 1) - 1};
}

Period relative(Period period) {
  period.is_relative = true;
  period.is_any_year = false;
  return period;
}

/// Makes `from` run to the end of `to`. Either takes its year from the other if it has none.
void run_on(Period& from, Period to) {
  constexpr auto kHalfYear = static_cast<Day>(kYear / 2);
  if (from.is_any_year && !to.is_any_year) from = from.nearest_to(to.last - kHalfYear);
  to = to.nearest_to(from.first + kHalfYear);
  from.first = std::min(from.first, to.first);
  from.last = std::max(from.last, to.last);
  from.is_any_year = from.is_any_year && to.is_any_year;
  from.words.end = to.words.end;
}

/// Tries each form of date at each word. A form moves `at_` past what it has read.
class PeriodReader {
 public:
  PeriodReader(std::string_view text, Day today)
      : text_(text), words_(date_words_in(text)), today_(today), date_(civil_day(today)) {}

  std::vector<Period> read() {
    std::vector<Period> periods;
    while (at_ < words_.size()) {
      const std::size_t start = at_;
      std::optional<Period> period;
      for (const auto form : {&PeriodReader::single_day, &PeriodReader::stretch_until_now,
                              &PeriodReader::stepped, &PeriodReader::counted_back,
                              &PeriodReader::calendar_date, &PeriodReader::season_or_year}) {
        at_ = start;
        if (!is(Is::other)) period = (this->*form)();
        if (period) break;
      }
      if (!period) {
        at_ = start + 1;
        continue;
      }
      if (start > 0 && words_[start - 1].is == Is::since) {
        if (period->first > today_)
          period = period->nearest_to(period->first - static_cast<Day>(kYear));
        period->is_any_year = false;
        period->last = std::max(period->last, today_);
      }
      period->words = {words_[start].range.begin, words_[at_ - 1].range.end};
      if (start == range_end_) {
        run_on(periods.back(), *period);
        continue;
      }
      if (start > 0 && words_[start - 1].is == Is::opening && is(Is::joining)) range_end_ = at_ + 1;
      periods.push_back(*period);
    }
    return periods;
  }

 private:
  [[nodiscard]] bool is(Is wanted, std::ptrdiff_t ahead = 0) const {
    const std::ptrdiff_t at = static_cast<std::ptrdiff_t>(at_) + ahead;
    return at >= 0 && at < std::ssize(words_) && words_[static_cast<std::size_t>(at)].is == wanted;
  }

  std::optional<int> take(Is wanted, int least = INT32_MIN, int most = INT32_MAX) {
    if (!is(wanted) || words_[at_].value < least || words_[at_].value > most) return std::nullopt;
    return words_[at_++].value;
  }

  std::optional<int> take_year() { return take(Is::number, 1900, 2100); }

  [[nodiscard]] bool follows_preposition() const {
    return is(Is::preposition, -1) || is(Is::since, -1) || is(Is::of, -1) || is(Is::opening, -1) ||
           at_ == range_end_;
  }

  [[nodiscard]] int days_since(int weekday) const {
    const chrono::weekday then(static_cast<unsigned>(weekday));
    return static_cast<int>((chrono::weekday(chrono::sys_days(date_)) - then).count());
  }

  [[nodiscard]] Period yearly(Period in_this_year) const {
    in_this_year.is_any_year = true;
    return in_this_year.nearest_to(today_);
  }

  /// "Last July" is the latest that is over, and "next July" the first not yet begun.
  [[nodiscard]] Period stepped_from(Period nearest, int step) const {
    if ((step < 0 && nearest.last >= today_) || (step > 0 && nearest.first <= today_))
      nearest = nearest.nearest_to(nearest.first + (step * static_cast<int>(kYear)));
    return relative(nearest);
  }

  [[nodiscard]] Period whole_unit(int unit, int step) const {
    if (unit == 1) return {today_ + step, today_ + step};
    const Day monday = today_ - days_since(1) + (kWeek * step);
    if (unit == kWeek) return {monday, monday + kWeek - 1};
    if (unit == kMonth)
      return period_of_months(date_.year() / date_.month() + chrono::months(step), 1);
    return period_of_months((date_.year() + chrono::years(step)) / 1, 12);
  }

  /// "Yesterday", "on Monday", "2024-03-05".
  std::optional<Period> single_day() {
    if (const auto away = take(Is::named_day)) return relative({today_ + *away, today_ + *away});
    if (is(Is::weekday) && follows_preposition() && !is(Is::number, 1) && !is(Is::month, 1)) {
      const Day day = today_ - days_since(words_[at_++].value);
      return relative({day, day});
    }
    if (!take(Is::numeric_date)) return std::nullopt;
    return parse_unambiguous_time(words_[at_ - 1].range.of(text_)).transform([](WrittenTime time) {
      return Period{day_on(time.wall_clock), day_on(time.wall_clock)};
    });
  }

  std::optional<int> take_count() {
    const bool has_article = take(Is::a).has_value();
    if (const auto few = take(Is::few)) {
      take(Is::of);
      return few;
    }
    return has_article ? 1 : take(Is::number, 1, 999);
  }

  /// "The last month", "past two weeks".
  std::optional<Period> stretch_until_now() {
    const bool has_article = is(Is::the, -1);
    const bool is_past = take(Is::past).has_value();
    if (!is_past && !take(Is::step, -1, -1)) return std::nullopt;
    const std::optional<int> count = take_count();
    const std::optional<int> unit = take(Is::unit);
    if (!unit || is(Is::of) || !(is_past || has_article || count)) return std::nullopt;
    return relative({today_ - (count.value_or(1) * *unit), today_});
  }

  /// "Last Friday", "this month", "next spring".
  std::optional<Period> stepped() {
    const std::optional<int> step = take(Is::past) ? -1 : take(Is::step);
    if (!step || is(Is::of, 1)) return std::nullopt;
    if (const auto unit = take(Is::unit)) return relative(whole_unit(*unit, *step));
    if (take(Is::part_of_day)) return relative(whole_unit(1, *step));
    if (take(Is::weekend)) {
      const Day sunday = whole_unit(kWeek, *step).last;
      return relative({sunday - 1, sunday});
    }
    if (const auto weekday = take(Is::weekday)) {
      const int back = days_since(*weekday);
      Day day = whole_unit(kWeek, 0).first + ((*weekday + kWeek - 1) % kWeek);
      if (*step < 0) day = today_ - (back == 0 ? kWeek : back);
      if (*step > 0) day = today_ - back + kWeek;
      return relative({day, day});
    }
    const int length = is(Is::season) ? 3 : 1;
    const auto month = is(Is::season) ? take(Is::season) : take(Is::month);
    // "This may help."
    if (!month || (*step == 0 && *month == 5)) return std::nullopt;
    return stepped_from(yearly(period_of_months(date_.year() / *month, length)), *step);
  }

  /// "Two weeks ago". People round, so it reaches half a unit each way, and more for "a few".
  std::optional<Period> counted_back() {
    const bool says_ago_first = take(Is::ago_before).has_value();
    const bool is_vague = is(Is::few) || (is(Is::a) && is(Is::few, 1));
    const std::optional<int> count = take_count();
    const std::optional<int> unit = take(Is::unit);
    if (!count || !unit || !(says_ago_first || take(Is::ago))) return std::nullopt;
    const Day middle = today_ - (*count * *unit);
    const int slack = is_vague ? *unit : *unit / 2;
    return relative({middle - slack, middle + slack});
  }

  /// "3rd of March", "March 3, 2024", "in March", "2024年3月".
  std::optional<Period> calendar_date() {
    const bool is_introduced = follows_preposition();
    std::optional<int> year = take_year();
    std::optional<int> day = take(Is::number, 1, 31);
    if (day) take(Is::of);
    const std::optional<int> month = take(Is::month);
    if (!month) return std::nullopt;
    const bool may_be_verb = words_[at_ - 1].range.of(text_) == "may";
    if (!day) day = take(Is::number, 1, 31);
    if (!year && is(Is::of) && is(Is::number, 1)) take(Is::of);
    if (!year) year = take_year();
    if (!year && !is_introduced && (!day || may_be_verb)) return std::nullopt;

    const chrono::year_month in = (year ? chrono::year(*year) : date_.year()) / *month;
    Period period = period_of_months(in, 1);
    if (day) period.first = period.last = std::min(period.first + *day - 1, period.last);
    return year ? period : yearly(period);
  }

  /// "Summer 2023", "in the spring", "in 2019".
  std::optional<Period> season_or_year() {
    const bool is_introduced =
        follows_preposition() || (is(Is::season) && is(Is::the, -1) && is(Is::preposition, -2));
    const std::optional<int> month = take(Is::season);
    if (month && is(Is::of) && is(Is::number, 1)) take(Is::of);
    const std::optional<int> year = take_year();
    if (month && year) return period_of_months(chrono::year(*year) / *month, 3);
    if (!is_introduced) return std::nullopt;
    if (month) return yearly(period_of_months(date_.year() / *month, 3));
    return year.transform(
        [](int number) { return period_of_months(chrono::year(number) / 1, 12); });
  }

  std::string_view text_;
  std::vector<DateWord> words_;
  Day today_;
  chrono::year_month_day date_;
  std::size_t at_ = 0;
  /// Where the second date of "between March and May" would start.
  std::size_t range_end_ = SIZE_MAX;
};

}  // namespace

Day day_of(Time time) { return day_on(to_wall_clock(time)); }

Period Period::nearest_to(Day day) const {
  if (!is_any_year) return *this;
  const chrono::years away(std::lround((day - ((first + last) / 2.0)) / kYear));
  Period moved = *this;
  moved.first = day_of(civil_day(first) + away);
  moved.last = std::max(moved.first, day_of(civil_day(last + 1) + away) - 1);
  return moved;
}

TimeSpan Period::span() const {
  return {from_wall_clock(first * kDay), from_wall_clock((last + 1) * kDay) - 1};
}

std::vector<Period> periods_in(std::string_view text, Day today) {
  return PeriodReader(text, today).read();
}

}  // namespace keepstone
