#pragma once

#include "base/json.h"
#include "recall/recall.h"

namespace keepstone {

[[nodiscard]] Json to_json(const Hit& hit);

/// Whether an item is outdated and by what, and what contests it.
void add_remarks(const Remarks& remarks, Json& json);

/// Why a hit ranked: each signal that counted, with its value and weight, the largest part first.
[[nodiscard]] Json explanation(const Hit& hit, const Signals& weights);

/// What was read in a query besides its words.
[[nodiscard]] Json explanation(const Query& query);

}  // namespace keepstone
