#include "base/dates.h"

#include <cstdlib>

#include "support/properties.h"

namespace keepstone {
namespace {

std::string read(std::string_view text, DateOrder order = DateOrder::day_first) {
  const auto time = parse_time(text, order);
  return time ? format_time(time->instant()) : "unreadable";
}

std::string span(std::string_view text) {
  const Time wednesday = must(parse_time("2026-03-04T02:00:00Z", DateOrder::day_first)).instant();
  const auto found = parse_time_span(text, wednesday);
  return found ? format_time(found->first) + " " + format_time(found->last) : "unreadable";
}

class InNewYork : public testing::Test {
 protected:
  void SetUp() override { use_zone("EST5EDT,M3.2.0,M11.1.0"); }
  void TearDown() override { use_zone("UTC"); }
};

PROPERTY(Dates, WhatIsPrintedReadsBack) {
  const Time time =
      *rc::gen::resize(100, rc::gen::inRange<Time>(-2'000'000'000, 8'000'000'000)) * kSecond;
  RC_ASSERT(must(parse_time(format_time(time), DateOrder::month_first)).instant() == time);
}

TEST(Dates, EveryCommonSpellingGivesTheSameInstant) {
  for (const char* text :
       {"2026-03-04T21:30:00Z", "2026-03-04 21:30", "2026-03-04T22:30:00.250+01:00",
        "20260304T213000Z", "2026/3/4 9:30 PM", "04.03.2026 21:30", "4/3/26 21:30:00",
        "Wed, 04 Mar 2026 16:30:00 -0500", "March 4th, 2026 at 9:30\u202Fpm",
        "4-Mar-2026 21:30 UTC", "Mar 5, 2026, 5:30:00 AM GMT+8",
        "Wed Mar 04 2026 13:30:00 GMT-0800 (Pacific Standard Time)", "1772659800", "1772659800000",
        "1772659800.5", "1.7726598e+09"}) {
    EXPECT_EQ(read(text), "2026-03-04T21:30:00Z") << text;
  }
  EXPECT_EQ(read("3/4/2026 21:30", DateOrder::month_first), "2026-03-04T21:30:00Z");
}

TEST(Dates, NonsenseIsNotATime) {
  for (const char* text :
       {"", "0", "soon", "2026-02-30", "2026-03-04 25:00", "2026-03-04 10:00 XYZ", "1e300"}) {
    EXPECT_EQ(read(text), "unreadable") << text;
  }
}

TEST(Dates, AnOptionCoversTheWholePeriodThatItNames) {
  EXPECT_EQ(span("2026-02"), "2026-02-01T00:00:00Z 2026-02-28T23:59:59Z");
  EXPECT_EQ(span("last week"), "2026-02-23T00:00:00Z 2026-03-01T23:59:59Z");
  EXPECT_EQ(span("2 days ago"), "2026-03-02T00:00:00Z 2026-03-02T23:59:59Z");
  EXPECT_EQ(span("last year"), "2025-01-01T00:00:00Z 2025-12-31T23:59:59Z");
  EXPECT_EQ(span("13/02/2026"), "2026-02-13T00:00:00Z 2026-02-13T23:59:59Z");
  EXPECT_EQ(span("01/02/2026"), "unreadable");
}

TEST_F(InNewYork, DaysAreTheOwners) {
  EXPECT_EQ(span("yesterday"), "2026-03-02T05:00:00Z 2026-03-03T04:59:59Z");
  EXPECT_EQ(span("2026-03-08"), "2026-03-08T05:00:00Z 2026-03-09T03:59:59Z");
}

TEST_F(InNewYork, ATimeWithNoZoneIsLocalButKeepsAPortableForm) {
  const WrittenTime time = must(parse_time("2026-07-01 12:00", DateOrder::day_first));
  EXPECT_EQ(format_time(time.instant()), "2026-07-01T16:00:00Z");
  EXPECT_EQ(format_time(time.portable()), "2026-07-01T12:00:00Z");
}

}  // namespace
}  // namespace keepstone
