#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gate/gate.h"

namespace keepstone {

/// A word as facts are compared by. Articles, "'s" and fillers are not terms.
struct FactTerm {
  enum class Kind : std::uint8_t {
    word,
    preposition,
    name,
    /// "I", "my" or "we", under the speaker's name.
    self,
    number,
    /// An address, a path, a password, a telephone number.
    code,
    month,
    weekday,
    /// "Yesterday", "next week", "summer".
    period,
  };
  enum class Article : std::uint8_t { none, a, the };

  std::string text;
  std::string stem;
  Kind kind = Kind::word;
  Article article = Article::none;
  /// As `Word::after`.
  char after = 0;
  /// "My", "Ana's".
  bool owns = false;
  /// "We", "Mondays".
  bool is_plural = false;

  /// Whether this word, or its singular, is in a list with a space between words.
  [[nodiscard]] bool is(std::string_view list) const;
  [[nodiscard]] bool is_name() const { return kind == Kind::name || kind == Kind::self; }
  [[nodiscard]] bool is_value() const { return kind >= Kind::number; }
};

using TermKind = FactTerm::Kind;

[[nodiscard]] inline bool is_year(const FactTerm& term) {
  return term.kind == TermKind::number && term.text.size() == 4 &&
         (term.text.starts_with("19") || term.text.starts_with("20"));
}

using Phrase = std::vector<FactTerm>;
using Terms = std::span<const FactTerm>;

/// What `FactTerm::text` is for the person whose facts are compared.
inline constexpr std::string_view kOwner = "@";

/// "The user", the speaker of a claim that names none, and anybody called `owner` are `kOwner`.
[[nodiscard]] Phrase terms_of(const Claim& claim, std::string_view owner = {});

/// Whether any term `is` in the list.
[[nodiscard]] bool mentions(Terms terms, std::string_view list);
/// Whether the last term `is` in the list. That is usually the noun that the others describe.
[[nodiscard]] bool ends_in(Terms terms, std::string_view list);
/// Whether each term of `part` but its prepositions is in `whole`, in some form.
[[nodiscard]] bool covers(Terms whole, Terms part);
[[nodiscard]] bool have_same_words(Terms a, Terms b);
[[nodiscard]] Phrase without(Terms terms, std::string_view list);
[[nodiscard]] Phrase joined(Terms a, Terms b);

}  // namespace keepstone
