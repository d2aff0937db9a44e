#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"

namespace keepstone {

/// Each allows what those before it do.
enum class TrustLevel : std::uint8_t { none, low, medium, high };
inline constexpr std::array<std::string_view, 4> kTrustLevelNames = {"none", "low", "medium",
                                                                     "high"};

/// The values are stored.
enum class Biometric : std::uint8_t { voice, typing, navigation };
inline constexpr std::array<std::string_view, 3> kBiometricNames = {"voice", "typing",
                                                                    "navigation"};

/// The chance that it is the owner, with no evidence. Trust fades towards it.
inline constexpr double kTrustInAStranger = 0.05;
inline constexpr Time kTrustHalfLife = 30 * kMinute;
/// After this long with no reading, a signal is lost.
inline constexpr Time kReadingLasts = 15 * kMinute;
/// For this long the passphrase stands in for lost signals.
inline constexpr Time kPassphraseLasts = 5 * kMinute;

struct TrustVerdict {
  double score = 0;
  TrustLevel level = TrustLevel::none;
  /// Sentences that say why it is not high.
  std::vector<std::string> reasons;
};

/// The belief that the owner is at one browser, or at the command line. A time of zero is never.
struct Trust {
  struct LastReading {
    Time at = 0;
    bool was_against = false;
  };

  /// The chance as it was at `at`.
  double chance = kTrustInAStranger;
  Time at = 0;
  Time unlocked_at = 0;
  std::array<LastReading, kBiometricNames.size()> readings;

  /// Whoever was there may have left. A clock that was set back gives a stranger's trust.
  [[nodiscard]] double score(Time now) const;
  /// Bayes' rule, with a limit on what one reading can count for.
  void weigh(Biometric signal, double log_likelihood_ratio, Time now);
  /// Full trust, whatever came before.
  void unlock(Time now);
  [[nodiscard]] TrustVerdict verdict(Time now) const;
};

}  // namespace keepstone
