#include "facts/repeats.h"

#include <algorithm>

#include "facts/clauses.h"
#include "gate/vocabulary.h"
#include "gate/words.h"

namespace keepstone {
namespace {

/// In a longer sentence, a word of another meaning may not move the embedding far.
constexpr std::size_t kMostWordsWithSynonym = 7;

using Forms = std::vector<std::string>;

/// The words as they must match in a repeat: "Mira lives" as Mira's "I live", but not as "lived".
Forms forms_of(Terms terms) {
  Forms forms;
  const FactTerm* before = nullptr;
  for (const FactTerm& term : terms) {
    const bool is_plain = term.kind == FactTerm::Kind::word && !is_past_form(term.text);
    const bool may_agree =
        before != nullptr && before->is_name() && !before->owns && !term.text.ends_with("ing");
    if (term.is("you your") || (is_plain && may_agree)) {
      forms.push_back(term.stem);
    } else {
      forms.emplace_back(is_plain ? base_form(term.text) : term.text);
    }
    if (term.is_plural) forms.back() += '+';
    before = &term;
  }
  return forms;
}

std::u32string signs_in(std::string_view text) {
  std::u32string signs;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (std::u32string_view(U"?<>=+*^|~#¥¢°×÷").contains(c) || (c >= 0x2070 && c < 0x3000) ||
        (c >= 0xF900 && c < 0xFE00) || c > 0xFFFF)
      signs += c;
  }
  return signs;
}

/// The same words in the same parts of the sentence: not "Ana owes Ben" for "Ben owes Ana".
bool is_reordering(const FactClause& a, const FactClause& b) {
  const auto is_same = [](Terms x, Terms y) {
    const bool is_date = std::ranges::contains(x, FactTerm::Kind::month, &FactTerm::kind);
    return is_date ? have_same_words(x, y)
                   : std::ranges::equal(x, y, [](const FactTerm& p, const FactTerm& q) {
                       return p.text == q.text || p.stem == q.stem;
                     });
  };
  const bool is_pair = mentions(a.subject, "and") && have_same_words(a.subject, b.subject);
  return !a.verb.empty() && a.verb == b.verb && a.is_negated == b.is_negated &&
         (is_pair || is_same(a.subject, b.subject)) && is_same(a.object, b.object) &&
         std::ranges::is_permutation(
             a.adjuncts, b.adjuncts, [&](const Adjunct& x, const Adjunct& y) {
               return x.preposition == y.preposition && is_same(x.terms, y.terms);
             });
}

Forms particulars_of(Terms terms) {
  Forms found;
  for (const FactTerm& term : terms) {
    if (term.is_name() || term.is_value() ||
        is_among(term.text, "he she they before after if will would might should was were"))
      found.push_back(term.text);
    if (is_negation(term.text)) found.emplace_back("not");
  }
  if (std::ranges::any_of(terms, is_past_form, &FactTerm::text)) found.emplace_back("past");
  return found;
}

/// Cut short, so that "allergy" is "allergic".
Forms content_of(Terms terms) {
  Forms found;
  for (const FactTerm& term : terms) {
    if (!is_function_word(term.text)) found.push_back(term.stem.substr(0, 6));
  }
  return found;
}

}  // namespace

bool is_rewording(Terms earlier, Terms later) {
  if (earlier.size() != later.size() || !covers(earlier, later)) return false;
  const Forms a = forms_of(earlier);
  const Forms b = forms_of(later);
  return a == b || (std::ranges::is_permutation(a, b) &&
                    std::ranges::equal(clauses_of(earlier), clauses_of(later), is_reordering));
}

bool have_same_signs(std::string_view a, std::string_view b) { return signs_in(a) == signs_in(b); }

bool agree_in_particulars(Terms earlier, Terms later) {
  if (particulars_of(earlier) != particulars_of(later)) return false;
  const Forms all_old = content_of(earlier);
  const Forms all_new = content_of(later);
  const auto shared = [](Forms words, const Forms& others) {
    std::erase_if(words,
                  [&](const std::string& word) { return !std::ranges::contains(others, word); });
    return words;
  };
  const Forms kept = shared(all_new, all_old);
  const std::size_t most_new = all_new.size() <= kMostWordsWithSynonym ? 1 : 0;
  return kept == shared(all_old, all_new) && all_new.size() - kept.size() <= most_new;
}

}  // namespace keepstone
