#pragma once

#include "memory/cards.h"
#include "recall/query.h"
#include "recall/signals.h"

namespace keepstone {

/// People tell of a thing within days of it. Evidence of that fades over this many.
inline constexpr Day kDaysToTell = 7;

/// Sets the signals that a card alone decides: who said it, when, and what kind of thing it says.
void weigh_cues(const Query& query, const Card& card, Signals& signals);

}  // namespace keepstone
