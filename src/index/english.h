#pragma once

#include <string_view>

// What the analyzer knows of English beyond the stemmer. Words are in lower case.

namespace keepstone {

[[nodiscard]] bool is_stop_word(std::string_view word);
[[nodiscard]] bool is_first_person(std::string_view word);

/// "Buy" for "bought" and "child" for "children", which no stemmer relates. Other words, and forms
/// that are as often a word of their own ("left", "rose"), come back as they are.
[[nodiscard]] std::string_view regular_form(std::string_view word);

}  // namespace keepstone
