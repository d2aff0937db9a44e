#pragma once

#include <string_view>
#include <vector>

#include "wiki/shared_text.h"

// Differences between two texts of valid UTF-8. Each splice is of `before`, and they are in order.

namespace keepstone {

/// Words, and each other character alone. So is each character of a script that has no spaces.
[[nodiscard]] std::vector<std::string_view> words_and_marks(std::string_view text);

[[nodiscard]] std::vector<Splice> line_changes(std::string_view before, std::string_view after);

/// A change comes out the same whatever else was changed in other lines. All that changed between
/// two kept words is one splice.
[[nodiscard]] std::vector<Splice> word_changes(std::string_view before, std::string_view after);

}  // namespace keepstone
