#include "recall/profile.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "memory/standing.h"

namespace keepstone {
namespace {

/// Recency is a half at this age. It falls ever more slowly, so that old things stay in order too.
constexpr float kHalfRecentDays = 30;
constexpr float kHalfRecentDaysIfTemporary = 3;

/// For facts, indexed by `Importance`. Any fact that stands was worth stating, so it beats a
/// message.
constexpr std::array kImportance = {1.F, 0.7F, 0.4F, 0.2F, -1.F};

/// From 0 towards 1, and a half at two.
float saturating(std::int64_t count) {
  const auto value = static_cast<float>(std::max<std::int64_t>(count, 0));
  return value / (value + 2);
}

}  // namespace

void weigh_nature(const Card& card, Time now, std::optional<Tag> project, Signals& signals) {
  const float days = std::max(0.F, (static_cast<float>(now) - static_cast<float>(card.sort_time)) /
                                       static_cast<float>(kDay));
  const float half =
      card.importance == Importance::temporary ? kHalfRecentDaysIfTemporary : kHalfRecentDays;
  signals[Signal::recency] = card.importance == Importance::critical ? 1 : half / (half + days);
  if (card.row.kind == Kind::fact)
    signals[Signal::importance] = kImportance[std::to_underlying(card.importance)];
  // Recency counts for little in most profiles, so a temporary fact loses its importance too.
  if (card.importance == Importance::temporary) {
    signals[Signal::importance] =
        std::lerp(kImportance.back(), signals[Signal::importance], signals[Signal::recency]);
  }
  signals[Signal::project] = project == card.project ? 1 : 0;
}

Result<void> weigh_standing(Store& store, Scope scope, const Card& card, Signals& signals) {
  const Standing standing = TRY(standing_of(store.db, scope, card.row.position));
  signals[Signal::use] = saturating(standing.uses);
  signals[Signal::connections] = saturating(standing.citations + card.links);
  return {};
}

}  // namespace keepstone
