#include "facts/relation.h"

#include <algorithm>

#include "facts/changes.h"
#include "gate/vocabulary.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr float kNearlyTheSame = 0.95F;
/// In bytes. A longer text says too many things to be replaced by one, or to be read by rules.
constexpr std::size_t kLongestRead = 600;

using Forms = std::vector<std::string>;

/// The words as they must match in a repeat: "Mira lives" as Mira's "I live", but not as "lived".
Forms forms_of(Terms terms) {
  Forms forms;
  const Term* before = nullptr;
  for (const Term& term : terms) {
    const bool is_plain = term.kind == Term::Kind::word && !is_past_form(term.text);
    const bool may_agree = before != nullptr && before->is_name() && !before->owns && !term.text.ends_with("ing");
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

/// Signs and emoji, which `terms_of` passes over.
std::u32string signs_in(std::string_view text) {
  std::u32string signs;
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (std::u32string_view(U"?<>=+*^|~#¥¢°×÷").contains(c) || (c >= 0x2070 && c < 0x3000) || (c >= 0xF900 && c < 0xFE00) || c > 0xFFFF)
      signs += c;
  }
  return signs;
}

/// The same words in the same parts of the sentence: not "Ana owes Ben" for "Ben owes Ana".
bool is_reordering(const Clause& a, const Clause& b) {
  const auto is_same = [](Terms x, Terms y) {
    const bool is_date = std::ranges::contains(x, Term::Kind::month, &Term::kind);
    return is_date ? have_same_words(x, y) : std::ranges::equal(x, y, {}, &Term::text, &Term::text);
  };
  const bool is_pair = mentions(a.subject, "and") && have_same_words(a.subject, b.subject);
  return !a.verb.empty() && a.verb == b.verb && a.is_negated == b.is_negated &&
         (is_pair || is_same(a.subject, b.subject)) && is_same(a.object, b.object) &&
         std::ranges::is_permutation(a.adjuncts, b.adjuncts, [&](const Adjunct& x, const Adjunct& y) {
           return x.preposition == y.preposition && is_same(x.terms, y.terms);
         });
}

bool replaces(const Clause& earlier, const Clause& later) {
  return changes_attribute(earlier, later) || changes_quantity(earlier, later) ||
         changes_choice(earlier, later) || negates(earlier, later) || states_end(earlier, later);
}

/// Each clause must be replaced, or a true one would be retired with the others.
bool updates(std::span<const Clause> earlier, std::vector<Clause> later) {
  std::erase_if(later, [](const Clause& clause) { return clause.is_unsure || clause.verb.empty(); });
  for (std::size_t i = 0, stated = later.size(); i < stated; ++i) {
    for (Clause& result : results_of(later[i])) later.push_back(std::move(result));
  }
  return !earlier.empty() && std::ranges::all_of(earlier, [&](const Clause& old) {
    const auto repeats = [&](const Clause& clause) {
      return clause.verb == old.verb && clause.is_negated == old.is_negated && clause.holds_now() &&
             is_same_subject(clause.subject, old.subject) && covers(clause.predicate(), old.predicate()) &&
             !replaces(old, clause);
    };
    return !old.is_unsure && !old.verb.empty() &&
           std::ranges::any_of(later, [&](const Clause& clause) { return replaces(old, clause); }) &&
           std::ranges::none_of(later, repeats);
  });
}

/// Names, numbers and negations, in order.
Forms particulars_of(Terms terms) {
  Forms found;
  for (const Term& term : terms) {
    if (term.is_name() || term.is_value()) found.push_back(term.text);
    if (is_negation(term.text)) found.emplace_back("not");
  }
  return found;
}

}  // namespace

Result<Relation> relate(const Claim& earlier, const Claim& later, std::optional<float> similarity,
                        EntailmentModel& /*model*/, Task& /*task*/) {
  const std::string_view owner = earlier.speaker == later.speaker ? later.speaker : std::string_view();
  const Phrase old = terms_of(earlier, owner);
  const Phrase now = terms_of(later, owner);
  if (old.empty() || now.empty()) return earlier.text == later.text ? Relation::duplicate : Relation::coexists;
  const bool is_short = std::max(earlier.text.size(), later.text.size()) <= kLongestRead;
  if (old.size() == now.size() && signs_in(earlier.text) == signs_in(later.text)) {
    const Forms a = forms_of(old);
    const Forms b = forms_of(now);
    if (a == b) return Relation::duplicate;
    if (is_short && std::ranges::is_permutation(a, b) && std::ranges::equal(clauses_of(old), clauses_of(now), is_reordering))
      return Relation::duplicate;
  }
  const bool is_asked = earlier.text.contains('?') || later.text.ends_with('?');
  if (is_short && !is_asked && updates(clauses_of(old), clauses_of(now))) return Relation::updates;
  if (similarity.value_or(0) > kNearlyTheSame && particulars_of(old) == particulars_of(now)) return Relation::duplicate;
  return Relation::coexists;
}

}  // namespace keepstone
