#pragma once

#include <string>
#include <string_view>

#include "gate/words.h"

// Which words can stand for each other, and which cannot.

namespace keepstone {

/// Its stem, or that of the first of its synonyms: "child" for "kids".
[[nodiscard]] std::string meaning_of(const Word& word);

/// The same meaning, or forms that no stemmer relates: "allergy" and "allergic".
[[nodiscard]] bool are_alike(std::string_view a, std::string_view b);

/// Of one sort, but never the same: "euro" and "dollar", "sister" and "aunt".
[[nodiscard]] bool are_rivals(std::string_view a, std::string_view b);

/// One deed seen from each side: "lend" and "borrow".
[[nodiscard]] bool are_converse(std::string_view a, std::string_view b);

/// Whoever it is done to does it too: "meet".
[[nodiscard]] bool is_mutual(std::string_view meaning);

/// It says "not" without the word: "avoid", "hate".
[[nodiscard]] bool implies_denial(std::string_view meaning);

/// For a word that makes a claim stronger, such as "always", the words of which a source must have
/// one. Empty for any other.
[[nodiscard]] std::string_view words_as_strong_as(std::string_view word);

}  // namespace keepstone
