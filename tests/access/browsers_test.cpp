#include "access/browsers.h"

#include "support/support.h"

namespace keepstone {
namespace {

class Browsers : public testing::Test {
 protected:
  Effects with_our_clock() {
    Effects effects = seeded_effects();
    effects.now = [this] { return now; };
    return effects;
  }

  std::string code() { return must(new_sign_in_code(registry)).code; }
  std::string sign_in(std::string_view label = "") {
    return must(sign_browser_in(registry, code(), label)).token;
  }
  bool is_signed_in(std::string_view token) {
    return must(browser_of_token(registry, token)).has_value();
  }

  Scratch scratch;
  Time now = 1000 * kDay;
  Registry registry{scratch.path(), with_our_clock()};
};

TEST_F(Browsers, ACodeWorksOnceWithinTenMinutes) {
  const std::string stale = code();
  now += 2 * kMinute;
  const std::string fresh = code();
  now += 9 * kMinute;
  EXPECT_THAT(outcome(sign_browser_in(registry, stale, "")), HasSubstr("unauthenticated"));
  EXPECT_FALSE(is_signed_in(fresh));
  EXPECT_TRUE(is_signed_in(must(sign_browser_in(registry, fresh, "")).token));
  EXPECT_THAT(outcome(sign_browser_in(registry, fresh, "")), HasSubstr("unauthenticated"));
}

TEST_F(Browsers, TheOldestOfTooManyCodesGivesWay) {
  const std::string first = code();
  const std::string second = code();
  for (std::int64_t made = 2; made <= kMostSignInCodes; ++made) code();
  EXPECT_THAT(outcome(sign_browser_in(registry, first, "")), HasSubstr("unauthenticated"));
  EXPECT_EQ(outcome(sign_browser_in(registry, second, "")), "ok");
}

TEST_F(Browsers, TheLongestUnusedOfTooManyGivesWay) {
  const std::string used = sign_in();
  const std::string unused = sign_in();
  now += kHour;
  ASSERT_TRUE(is_signed_in(used));
  for (std::int64_t made = 2; made <= kMostBrowsers; ++made) sign_in();
  EXPECT_EQ(std::ssize(must(list_browsers(registry))), kMostBrowsers);
  EXPECT_TRUE(is_signed_in(used));
  EXPECT_FALSE(is_signed_in(unused));
}

TEST_F(Browsers, ASessionEndsAfterThirtyDaysUnused) {
  const std::string used = sign_in("used");
  const std::string unused = sign_in("unused");
  now += 29 * kDay;
  EXPECT_TRUE(is_signed_in(used));
  now += 2 * kDay;
  EXPECT_TRUE(is_signed_in(used));
  EXPECT_FALSE(is_signed_in(unused));
  EXPECT_EQ(must(list_browsers(registry)).size(), 1U);
}

TEST_F(Browsers, NeitherAUseSoonAfterAnotherNorAWrongCodeWrites) {
  const std::string token = sign_in();
  const std::int64_t wal = size_on_disk(scratch.path() / "access.db-wal");
  now += 9 * kMinute;
  EXPECT_TRUE(is_signed_in(token));
  EXPECT_THAT(outcome(sign_browser_in(registry, "wrong", "")), HasSubstr("unauthenticated"));
  EXPECT_EQ(size_on_disk(scratch.path() / "access.db-wal"), wal);
  now += 2 * kMinute;
  EXPECT_TRUE(is_signed_in(token));
  EXPECT_GT(size_on_disk(scratch.path() / "access.db-wal"), wal);
}

}  // namespace
}  // namespace keepstone
