#pragma once

#include <set>
#include <string>
#include <string_view>

#include "base/regex.h"

// Small tools for the assistant's rules, which go by English words.

namespace keepstone {

using Stems = std::set<std::string, std::less<>>;

/// Of the words that carry meaning.
[[nodiscard]] Stems content_stems(std::string_view text);
[[nodiscard]] std::size_t count_shared(const Stems& some, const Stems& others);

/// "Your dog likes you" as "my dog likes me", and the reverse.
[[nodiscard]] std::string as_the_owner_says(std::string_view text);
[[nodiscard]] std::string as_said_to_the_owner(std::string_view text);

/// On one line, and cut to about `most` bytes with an ellipsis.
[[nodiscard]] std::string clipped(std::string_view text, std::size_t most);

[[nodiscard]] inline bool has_match(const Regex& pattern, std::string_view text) {
  return pattern.find(text).has_value();
}

[[nodiscard]] std::string without_matches(const Regex& pattern, std::string_view text);

}  // namespace keepstone
