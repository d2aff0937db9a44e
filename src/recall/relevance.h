#pragma once

#include <cstdint>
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

/// Removes the candidates that only rank because something has to. If even the best is noise, that
/// is all of them.
void drop_noise(std::vector<Candidate>& candidates, const Query& query, Bar bar, bool has_meaning);

}  // namespace keepstone
