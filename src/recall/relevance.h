#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "recall/evidence.h"

namespace keepstone {

/// How sure recall must be that what it returns is about the query.
enum class Bar : std::uint8_t {
  /// The nearest things, however far.
  none,
  /// For somebody who asked, and would rather see a doubtful answer than none.
  asked,
  /// For text that is added to a prompt unasked.
  unasked,
};

/// How good the best match is. A `weak` one is not much above what chance would give.
enum class Relevance : std::uint8_t { none, weak, good };

inline constexpr std::array<std::string_view, 3> kRelevanceNames = {"none", "weak", "good"};

/// Removes the candidates that only rank because something has to. If even the best is noise, that
/// is all of them. `searched_by_meaning` is how many passages were, if any were.
[[nodiscard]] Relevance drop_noise(std::vector<Candidate>& candidates, const Query& query, Bar bar,
                                   std::optional<std::int64_t> searched_by_meaning);

}  // namespace keepstone
