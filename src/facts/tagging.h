#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "facts/lexicon.h"
#include "gate/words.h"

// Parts of speech, guessed from lists, endings and neighbours.

namespace keepstone {

enum class Speech : std::uint8_t {
  /// Beyond either end of the text.
  nothing,
  determiner,
  possessive,
  /// The "'s" of "Ana's".
  genitive,
  pronoun,
  preposition,
  conjunction,
  auxiliary,
  adverb,
  interjection,
  adjective,
  verb,
  noun,
  name,
  /// The name of whoever is spoken to.
  vocative,
  number,
};

/// A word, or several that act as one: "co-worker", "Museum of Modern Art", a title in quotes.
struct Tagged {
  /// As `Word` has them.
  std::string text;
  ByteRange range;
  char after = '.';
  bool is_capitalised = false;

  /// The dictionary form of a verb, and the singular of a noun.
  std::string base;
  Speech part = Speech::nothing;
  WordClasses classes;
  bool is_title = false;

  [[nodiscard]] bool is(Speech one) const { return part == one; }
  /// `words` have a space between them.
  [[nodiscard]] bool is(std::string_view words) const { return is_among(text, words); }
  [[nodiscard]] bool is_form_of(std::string_view words) const { return is_among(base, words); }
  /// A name's words do not count: Baker has no job.
  [[nodiscard]] bool means(Lexical one) const { return part != Speech::name && classes.has(one); }
  [[nodiscard]] bool is_noun_for(Lexical one) const { return is(Speech::noun) && classes.has(one); }
  [[nodiscard]] bool is_past() const { return is_past_form(text); }
  /// Whether it may stand between a determiner and its noun.
  [[nodiscard]] bool is_modifier() const {
    return is(Speech::adjective) || is(Speech::noun) || is(Speech::number);
  }
};

/// The tagged words of the first few thousand bytes of a text, which must outlive it.
class TaggedText {
 public:
  explicit TaggedText(std::string_view text, std::span<const std::string> known_names = {});

  /// Beyond either end there is a word that is `Speech::nothing`, so rules need not check.
  [[nodiscard]] const Tagged& operator[](int at) const;
  [[nodiscard]] int size() const { return static_cast<int>(words_.size()); }
  [[nodiscard]] auto begin() const { return words_.begin(); }
  [[nodiscard]] auto end() const { return words_.end(); }

  [[nodiscard]] std::string_view written(int at) const { return (*this)[at].range.of(text_); }
  /// The nearest word before `at` that is no adverb. -1 at the start of a sentence.
  [[nodiscard]] int before(int at) const;
  /// Where one of `phrases`, which are set apart by "|", starts at `at`: the place after it, or
  /// else -1. A word matches any of its forms, "a/b" matches either, and "*" any word. Adverbs
  /// other than negations are passed over.
  [[nodiscard]] int match(int at, std::string_view phrases) const;
  [[nodiscard]] bool has(std::string_view phrases) const;
  [[nodiscard]] bool has(Lexical meaning) const;

 private:
  void tag(int at);
  [[nodiscard]] Speech open_part(int at) const;
  [[nodiscard]] bool is_vocative(int at) const;

  std::string_view text_;
  std::vector<Tagged> words_;
};

}  // namespace keepstone
