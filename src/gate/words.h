#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

// Tools for English sentences. They go by lists and spelling, so each is sometimes wrong.

namespace keepstone {

struct Word {
  /// Folded, with contractions spelled out: "Won't" is "will" and "not", "I'm" is "i" and "am".
  /// "'s" is "is" or "has" where that is plain, and otherwise stays "'s". A number keeps its
  /// separators ("1,200", "9:30") and loses its unit ("5km" is two words).
  std::string text;
  /// The same for all forms of a word: `stem_of(text)`.
  std::string stem;
  ByteRange range;
  /// The last punctuation mark since the word before, or 0. It is '.' at the start of a sentence,
  /// '-' for a hyphen and '_' for a dash.
  char after = 0;
  bool is_capitalised = false;
  /// Capitalised, and not only because it opens a sentence. Never "I", a month or a weekday.
  bool is_name = false;
};

/// Currency signs and "%" come out as the words "dollar", "euro", "pound" and "percent".
[[nodiscard]] std::vector<Word> words_of(std::string_view text);

/// Of a lower-case word. "Bought", "buys" and "buying" have the same one.
[[nodiscard]] std::string stem_of(std::string_view word);

/// Whether `word` is in `list`, which has a space between words.
[[nodiscard]] bool is_among(std::string_view word, std::string_view list);

/// Whether it starts with a to z.
[[nodiscard]] inline bool starts_with_ascii_letter(std::string_view word) {
  return !word.empty() && word.front() >= 'a' && word.front() <= 'z';
}

/// Articles, pronouns, auxiliaries, prepositions, conjunctions, negations and fillers.
[[nodiscard]] bool is_function_word(std::string_view word);
/// "Not", "never", "no", "nobody", "without" and the like.
[[nodiscard]] bool is_negation(std::string_view word);
/// "Walked", "bought", "was". Participles too.
[[nodiscard]] bool is_past_form(std::string_view word);

/// Each run of names as one, folded: "ana kovac".
[[nodiscard]] std::vector<std::string> names_in(std::span<const Word> words);

/// "I like my job" as "Mira likes Mira's job". "We" is "Mira and others". If `listener` is not
/// empty, "you" is rewritten as that.
[[nodiscard]] std::string in_third_person(std::string_view text, std::string_view speaker,
                                          std::string_view listener = {});

/// True also for text that is too short to tell.
[[nodiscard]] bool may_be_english(std::string_view text);

/// A number or a part of a date, however it was written.
struct Value {
  enum class Kind : std::uint8_t { number, month, weekday, season, relative_time };

  Kind kind = Kind::number;
  /// "1200" for "1,200", "1.2k" and "twelve hundred"; "3" for "3rd" and "third"; "9:30"; "7" for
  /// "7:00"; "june"; "friday"; "autumn"; "tomorrow", "last week". 2024-03-05 gives three values.
  std::string text;
  /// Places in the words: from `first` up to, not including, `end`.
  std::size_t first = 0;
  std::size_t end = 0;

  friend bool operator==(const Value& a, const Value& b) { return a.text == b.text; }
};

/// In order. "One" counts only where it is not a pronoun, and "first" and "second" only in dates.
[[nodiscard]] std::vector<Value> values_in(std::span<const Word> words);

}  // namespace keepstone
