#include "base/periods.h"

#include "support/properties.h"

namespace keepstone {
namespace {

std::string date_of(Day day) { return format_time(day * kDay).substr(0, 10); }

/// Said on Wednesday 17 June 2026.
std::string period_in(std::string_view text) {
  std::vector<std::string> found;
  for (const Period& period : periods_in(text, day_of(noon_on("2026-06-17")))) {
    found.push_back(fmt("{} {}{}", date_of(period.first), date_of(period.last),
                        period.is_any_year ? " yearly" : ""));
  }
  return join(found, ", ");
}

TEST(Periods, AreReadFromRunningText) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"what did I eat yesterday?", "2026-06-16 2026-06-16"},
      {"Last night was loud", "2026-06-16 2026-06-16"},
      {"we met last Friday", "2026-06-12 2026-06-12"},
      {"last Wednesday", "2026-06-10 2026-06-10"},
      {"next Monday", "2026-06-22 2026-06-22"},
      {"on Sunday", "2026-06-14 2026-06-14"},
      {"last weekend", "2026-06-13 2026-06-14"},
      {"last week", "2026-06-08 2026-06-14"},
      {"last month", "2026-05-01 2026-05-31"},
      {"this year", "2026-01-01 2026-12-31"},
      {"in the last month", "2026-05-18 2026-06-17"},
      {"the past two weeks", "2026-06-03 2026-06-17"},
      {"3 days ago", "2026-06-14 2026-06-14"},
      {"two weeks ago", "2026-05-31 2026-06-06"},
      {"a couple of days ago", "2026-06-14 2026-06-16"},
      {"last spring", "2026-03-01 2026-05-31"},
      {"last summer", "2025-06-01 2025-08-31"},
      {"last winter", "2025-12-01 2026-02-28"},
      {"last September", "2025-09-01 2025-09-30"},
      {"since March", "2026-03-01 2026-06-17"},
      {"since June", "2026-06-01 2026-06-30"},
      {"summer of 2023", "2023-06-01 2023-08-31"},
      {"the 3rd of March, 2024", "2024-03-03 2024-03-03"},
      {"on December 1,2023", "2023-12-01 2023-12-01"},
      {"February 2024", "2024-02-01 2024-02-29"},
      {"the last week of May 2023", "2023-05-01 2023-05-31"},
      {"in 2019", "2019-01-01 2019-12-31"},
      {"2024-03-05 and 6.3.2024", "2024-03-05 2024-03-05, 2024-03-06 2024-03-06"},
      {"camping in July", "2026-07-01 2026-07-31 yearly"},
      {"between March and May", "2026-03-01 2026-05-31 yearly"},
      {"from November to February 2024", "2023-11-01 2024-02-29"},
      {"between August 11 and August 15 2023", "2023-08-11 2023-08-15"},
      {"May 4", "2026-05-04 2026-05-04 yearly"},
      {"Was war gestern?", "2026-06-16 2026-06-16"},
      {"vor zwei Wochen", "2026-05-31 2026-06-06"},
      {"am 3. März 2024", "2024-03-03 2024-03-03"},
      {"我上个月去了哪里", "2026-05-01 2026-05-31"},
      {"2024年3月5日的会议", "2024-03-05 2024-03-05"},
  };
  for (const auto& [text, days] : cases) EXPECT_EQ(period_in(text), days) << text;
}

TEST(Periods, AreNotFoundInWordsThatOnlyLookLikeDates) {
  for (const char* text :
       {"this may help", "option 2 may fail", "April said so", "the spring is broken", "port 2020",
        "version 1.2.3", "my last job", "01/02/2024", "a day off", "at 10:30"})
    EXPECT_EQ(period_in(text), "") << text;
}

TEST(Periods, OneWithNoYearMovesToTheNearestYear) {
  const Period february =
      periods_in("in February", 0).at(0).nearest_to(day_of(noon_on("2023-12-20")));
  EXPECT_EQ(date_of(february.first), "2024-02-01");
  EXPECT_EQ(date_of(february.last), "2024-02-29");
}

PROPERTY(Periods, RunForwardsAndPointAtTheirOwnWords) {
  const std::string text =
      *text_made_of({" ",   " ",   " ",      "last ",  "next ", "since ", "from ", " to ",
                     "in ", "of ", "the ",   "past ",  "a ",    "few ",   "week",  "years ",
                     "ago", "May", "winter", "Friday", "31",    "2024",   "999",   "0",
                     "-",   ".",   "年",     "月",     "上周",  "é",      "th"});
  const Day today = *rc::gen::resize(100, rc::gen::inRange(-1000, 40'000));
  std::size_t earliest = 0;
  for (const Period& period : periods_in(text, today)) {
    RC_ASSERT(period.first <= period.last);
    RC_ASSERT(earliest <= period.words.begin);
    RC_ASSERT(period.words.end <= text.size());
    RC_ASSERT(!period.words.of(text).empty());
    RC_ASSERT(is_utf8(period.words.of(text)));
    earliest = period.words.begin;
  }
}

}  // namespace
}  // namespace keepstone
