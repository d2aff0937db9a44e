#pragma once

#include <span>
#include <string>
#include <string_view>

#include "gate/gate.h"
#include "memory/annotation.h"
#include "memory/item.h"

namespace keepstone {

/// What a fact is about, by its words alone. Every name is in the text, and every concept in some
/// form ("hiking" for "a hike"). `known_names` are people who are known to be about, such as a
/// conversation's speakers. An edge may end at a concept. Text that is not English gets an empty
/// annotation.
[[nodiscard]] Annotation annotate(const Claim& fact, std::span<const std::string> known_names = {});

/// For a fact that nobody has ranked: important for an allergy or a job, temporary for today's
/// cold.
[[nodiscard]] Importance likely_importance(const Claim& fact, const Annotation& annotation);

/// Whether `name` is plainly short for the person `full`: "Ana" for "Ana Kovac", "Mel" for
/// "Melanie".
[[nodiscard]] bool is_short_for(std::string_view name, std::string_view full);

}  // namespace keepstone
