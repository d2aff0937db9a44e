#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

// English words by what they are used for. All are in lower case; nouns and verbs are in their
// dictionary form.

namespace keepstone {

enum class Lexical : std::uint8_t {
  // Grammar.
  determiner,
  possessive,
  pronoun,
  preposition,
  conjunction,
  auxiliary,
  adverb,
  interjection,
  verb,
  adjective,
  /// Common ones, which are no names at the start of a sentence.
  noun,
  /// Nouns that say little alone: "thing", "journey".
  vague,
  /// Weekdays, months and units of time.
  time,
  // Meaning.
  kin,
  animal,
  job,
  work,
  health,
  /// Illness that passes.
  ailment,
  /// Pursuits and subjects, which are nouns even where they end in "-ing".
  pursuit,
  feeling,
  liking,
  /// Verbs of what changes a life: "marry", "resign".
  milestone,
  // Names.
  place_name,
  /// "Italian", which names nothing before a noun.
  demonym,
  /// In a name, these tell its sort: "Lake", "Bank", "Dr".
  place_word,
  organisation_word,
  honorific,
  /// Programs and languages, which people often write in lower case.
  tool,
};

class WordClasses {
 public:
  [[nodiscard]] bool has(Lexical one) const { return (bits_ & bit(one)) != 0; }
  [[nodiscard]] bool has_any(std::initializer_list<Lexical> some) const;
  [[nodiscard]] bool is_empty() const { return bits_ == 0; }
  void add(Lexical one) { bits_ |= bit(one); }
  void add(WordClasses others) { bits_ |= others.bits_; }

 private:
  static std::uint32_t bit(Lexical one) { return 1U << std::to_underlying(one); }

  std::uint32_t bits_ = 0;
};

[[nodiscard]] WordClasses classes_of(std::string_view word);

}  // namespace keepstone
