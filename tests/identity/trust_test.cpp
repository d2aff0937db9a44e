#include "identity/trust.h"

#include <cmath>

#include "identity/rhythm.h"
#include "support/properties.h"

namespace keepstone {
namespace {

constexpr Time kMorning = 1000 * kDay;

/// After any readings at any intervals. `now` is left at the last.
Trust trust_after_anything(Time& now, const std::vector<Biometric>& signals) {
  Trust trust;
  for (int left = *rc::gen::inRange(0, 40); left > 0; --left) {
    now += *rc::gen::inRange<Time>(0, 5 * kMinute);
    trust.weigh(*rc::gen::elementOf(signals), *rc::gen::inRange(-100, 400) / 10.0, now);
  }
  return trust;
}

TEST(Trust, AReadingMultipliesTheOddsByItsRatio) {
  Trust trust;
  trust.weigh(Biometric::typing, std::log(19.0), kMorning);
  EXPECT_NEAR(trust.score(kMorning), 0.5, 1e-9);
  trust.weigh(Biometric::voice, std::log(19.0), kMorning);
  EXPECT_NEAR(trust.score(kMorning), 0.95, 1e-9);
  EXPECT_EQ(trust.verdict(kMorning).level, TrustLevel::high);
}

TEST(Trust, FadesThroughEachLevelAndSaysSo) {
  Trust trust;
  trust.unlock(kMorning);
  EXPECT_EQ(trust.verdict(kMorning + (4 * kMinute)).level, TrustLevel::high);
  EXPECT_EQ(trust.verdict(kMorning + (6 * kMinute)).level, TrustLevel::medium);
  EXPECT_EQ(trust.verdict(kMorning + (25 * kMinute)).level, TrustLevel::low);
  EXPECT_EQ(trust.verdict(kMorning + (81 * kMinute)).level, TrustLevel::none);
  EXPECT_EQ(trust.verdict(kMorning + kHour).reasons.front(), "Trust fades with time.");
  EXPECT_EQ(trust.verdict(kMorning - kMinute).level, TrustLevel::none);
}

TEST(Trust, LosingASignalNarrowsItAndSaysWhich) {
  Trust trust;
  trust.weigh(Biometric::voice, 6, kMorning);
  trust.weigh(Biometric::typing, 4, kMorning + (14 * kMinute));
  EXPECT_EQ(trust.verdict(kMorning + (14 * kMinute)).level, TrustLevel::high);

  const TrustVerdict later = trust.verdict(kMorning + (16 * kMinute));

  EXPECT_GT(later.score, 0.9);
  EXPECT_EQ(later.level, TrustLevel::medium);
  EXPECT_THAT(later.reasons, testing::ElementsAre(testing::StartsWith("No voice was checked")));
}

PROPERTY(Trust, ThePassphraseRestoresItWhateverCameBefore) {
  Time now = kMorning;
  Trust trust =
      trust_after_anything(now, {Biometric::voice, Biometric::typing, Biometric::navigation});
  RC_ASSERT(trust.score(now) > 0);
  RC_ASSERT(trust.score(now) <= 1);
  trust.unlock(now);
  RC_ASSERT(trust.score(now) == 1);
  RC_ASSERT(trust.verdict(now).level == TrustLevel::high);
}

PROPERTY(Trust, NoOneSignalMakesItHigh) {
  Time now = kMorning;
  const Biometric only = *rc::gen::element(Biometric::voice, Biometric::typing);
  const Trust trust = trust_after_anything(now, {only, Biometric::navigation});
  RC_ASSERT(trust.verdict(now).level != TrustLevel::high);
  RC_ASSERT(!trust.verdict(now).reasons.empty());
}

PROPERTY(Trust, ClickingNeverRaisesIt) {
  Time now = kMorning;
  const Trust trust = trust_after_anything(now, {Biometric::navigation});
  RC_ASSERT(trust.score(now) <= kTrustInAStranger + 1e-12);
}

PROPERTY(Rhythm, TheOrderOfDurationsNeverCountsAndEvidenceIsFinite) {
  const auto durations = rc::gen::container<std::vector<double>>(
      kKeystrokesToCheck, rc::gen::cast<double>(rc::gen::inRange(10, 601)));
  std::vector<double> holds = *durations;
  const std::vector<double> gaps = *durations;
  const Rhythm typed = must(typing_rhythm(holds, gaps, kKeystrokesToCheck));
  std::ranges::reverse(holds);
  RC_ASSERT(must(typing_rhythm(holds, gaps, kKeystrokesToCheck)) == typed);
  const Rhythm other = must(typing_rhythm(*durations, *durations, kKeystrokesToCheck));
  RC_ASSERT(std::isfinite(typing_evidence(typed, other)));
  RC_ASSERT(typing_evidence(typed, other) <= typing_evidence(other, other));
}

}  // namespace
}  // namespace keepstone
