#pragma once

#include <string_view>

// Lists of English words. Every word is in lower case.

namespace keepstone {

/// "Be" for "was" and "leave" for "left". Regular forms come back as they are.
[[nodiscard]] std::string_view base_form(std::string_view word);

/// So ordinary that a capital at the start of a sentence does not make it a name.
[[nodiscard]] bool is_common_word(std::string_view word);

/// A month or a weekday.
[[nodiscard]] bool is_calendar_name(std::string_view word);

/// A full stop after it does not end the sentence.
[[nodiscard]] bool is_abbreviation(std::string_view word);

[[nodiscard]] bool is_auxiliary(std::string_view word);
[[nodiscard]] bool is_preposition(std::string_view word);

/// A word that may stand between a subject and its verb: "also", "never", "finally".
[[nodiscard]] bool is_adverb(std::string_view word);

/// One of the commonest verbs, in any form.
[[nodiscard]] bool is_common_verb(std::string_view word);

/// One of the commonest words for a person or a pet, in any form: "sister", "boss", "dogs".
[[nodiscard]] bool is_person_word(std::string_view word);

}  // namespace keepstone
