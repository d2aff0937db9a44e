#pragma once

#include <span>
#include <vector>

#include "base/result.h"

// Typing and navigation, as durations in milliseconds. Their order never counts, so a client sends
// them sorted, and nothing that is sent can spell what was typed.

namespace keepstone {

/// For each kind of duration, the mean and the spread of its logarithm.
using Rhythm = std::vector<double>;

/// How many durations a reading takes, and an enrolment.
inline constexpr std::size_t kKeystrokesToCheck = 40;
inline constexpr std::size_t kKeystrokesToEnrol = 160;
inline constexpr std::size_t kPausesToCheck = 8;
inline constexpr std::size_t kPausesToEnrol = 24;

/// `holds` are how long keys were down, and `gaps` run from one press to the next. Durations that
/// are no part of fluent typing are left out. Fails with `invalid_input` if under `least` remain.
[[nodiscard]] Result<Rhythm> typing_rhythm(std::span<const double> holds,
                                           std::span<const double> gaps, std::size_t least);
/// The same for the pauses between one click and the next.
[[nodiscard]] Result<Rhythm> navigation_rhythm(std::span<const double> pauses, std::size_t least);

/// The natural logarithm of how much likelier `probe` is from the one enrolled than from another.
/// Both must come from the matching function above.
[[nodiscard]] double typing_evidence(const Rhythm& enrolled, const Rhythm& probe);
[[nodiscard]] double navigation_evidence(const Rhythm& enrolled, const Rhythm& probe);

}  // namespace keepstone
