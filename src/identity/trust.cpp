#include "identity/trust.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/result.h"

namespace keepstone {
namespace {

/// Indexed by `TrustLevel`.
constexpr std::array kLeastScores = {0.0, 0.2, 0.6, 0.9};
/// Indexed by `Biometric`. No calibration holds in the far tails.
constexpr std::array kMostEvidence = {6.0, 4.0, 1.0};
/// The person can change between any two readings, so no past makes either answer certain.
constexpr double kLeastDoubt = 0.005;
/// The clocks of two processes, or one that is being corrected, can differ by this much.
constexpr Time kClockSlack = 5 * kSecond;

bool is_no_older_than(Time span, Time then, Time now) {
  return then != 0 && now - then >= -kClockSlack && now - then <= span;
}

}  // namespace

double Trust::score(Time now) const {
  if (now < at - kClockSlack) return std::min(chance, kTrustInAStranger);
  const double halves = static_cast<double>(std::max<Time>(now - at, 0)) / kTrustHalfLife;
  return kTrustInAStranger + ((chance - kTrustInAStranger) * std::exp2(-halves));
}

void Trust::weigh(Biometric signal, double log_likelihood_ratio, Time now) {
  invariant(!std::isnan(log_likelihood_ratio));
  const double most = kMostEvidence[std::to_underlying(signal)];
  const double faded = score(now);
  const double prior = std::clamp(faded, kLeastDoubt, 1 - kLeastDoubt);
  const double odds = prior / (1 - prior) * std::exp(std::clamp(log_likelihood_ratio, -most, most));
  const double posterior = odds / (1 + odds);
  chance = log_likelihood_ratio < 0 ? std::min(posterior, faded) : std::max(posterior, faded);
  // Too many people click alike for enough clicking to prove anything.
  if (signal == Biometric::navigation) chance = std::min(chance, faded);
  at = now;
  readings[std::to_underlying(signal)] = {now, log_likelihood_ratio < 0};
}

void Trust::unlock(Time now) { *this = {.chance = 1, .at = now, .unlocked_at = now}; }

TrustVerdict Trust::verdict(Time now) const {
  TrustVerdict found{.score = score(now)};
  const auto reached =
      std::ranges::count_if(kLeastScores, [&](double least) { return found.score >= least; });
  found.level = static_cast<TrustLevel>(reached - 1);
  const bool is_unlocked = is_no_older_than(kPassphraseLasts, unlocked_at, now);
  std::vector<std::string> lost;
  for (const Biometric signal : {Biometric::voice, Biometric::typing, Biometric::navigation}) {
    const LastReading& last = readings[std::to_underlying(signal)];
    const std::string_view name = kBiometricNames[std::to_underlying(signal)];
    const bool is_heard = is_no_older_than(kReadingLasts, last.at, now);
    if (is_heard && last.was_against)
      found.reasons.push_back(fmt("The last {} did not match the owner's.", name));
    // A recording can fool one check, so high trust takes two.
    if (is_unlocked || signal == Biometric::navigation) continue;
    if (!is_heard) lost.emplace_back(name);
    if (!is_heard || last.was_against) found.level = std::min(found.level, TrustLevel::medium);
  }
  if (found.level == TrustLevel::high) return {found.score, found.level};
  if (found.reasons.empty() && found.score < kLeastScores.back()) {
    found.reasons.emplace_back(at == 0 ? "Nothing has shown yet that the owner is here."
                                       : "Trust fades with time.");
  }
  if (!lost.empty()) {
    found.reasons.push_back(
        fmt("No {} was checked in the last {} minutes, and high trust takes both voice and typing.",
            lost.size() == 1 ? lost.front() : "voice or typing", kReadingLasts / kMinute));
  }
  return found;
}

}  // namespace keepstone
