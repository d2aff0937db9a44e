#pragma once

#include <string_view>

#include "facts/phrases.h"

namespace keepstone {

/// The same words, but for case, contractions, articles and fillers, or in an order that means the
/// same.
[[nodiscard]] bool is_rewording(Terms earlier, Terms later);

/// Signs and emoji are not terms, but "x > 5" is not "x < 5".
[[nodiscard]] bool have_same_signs(std::string_view a, std::string_view b);

/// For English sentences whose embeddings are nearly the same: whether they also agree in what
/// embeddings miss, which is names, numbers, negation, tense, word order and one word among many.
[[nodiscard]] bool agree_in_particulars(Terms earlier, Terms later);

}  // namespace keepstone
