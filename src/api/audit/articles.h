#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "api/audit/evidence.h"

namespace keepstone {

/// What the records show on one point. None of these says that a duty is met.
enum class Showing : std::uint8_t { evidence, gap, no_activity, outside_the_log };

inline constexpr std::array<std::string_view, 4> kShowingNames = {"evidence", "gap", "no_activity",
                                                                  "outside_the_log"};

struct ArticlePoint {
  std::string_view topic;
  Showing showing = Showing::evidence;
  /// For a gap, it ends with what to do.
  std::string text;
};

struct Article {
  std::string_view law;
  int number = 0;
  std::string_view title;
  /// In our own words.
  std::string_view asks;
  std::vector<ArticlePoint> points;

  [[nodiscard]] std::string label() const { return fmt("{} Art. {}", law, number); }
};

/// Articles 12, 14, 19, 26 and 50 of the EU AI Act, and 17 of the GDPR.
[[nodiscard]] std::vector<Article> map_to_articles(const AuditEvidence& evidence);

/// "2026-03-04", in UTC.
[[nodiscard]] std::string utc_day(Time time);
/// In the currency of the setting `token_prices`.
[[nodiscard]] std::string cost_of(const Spending& spending);

}  // namespace keepstone
