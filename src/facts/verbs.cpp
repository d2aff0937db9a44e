#include "facts/verbs.h"

#include <algorithm>
#include <ranges>

#include "base/text_map.h"
#include "gate/vocabulary.h"
#include "gate/words.h"

namespace keepstone {
namespace {

/// Every verb that a rule names must be here, or be its own stem.
constexpr std::string_view kVerbs =
    "be have do abandon accept adopt adore allow arrive attend bank become begin belong break bump "
    "buy cancel cease change charge close coach commute complete contain convert cost cut date "
    "decrease decommission delay delete depart depend deploy deprecate die disable dislike ditch "
    "divorce donate downgrade drink drive drop earn eat emigrate employ enable end enjoy expire "
    "extend fall find finish fire fix get give go graduate grow hate heal hold host increase join "
    "keep land last lead leave like listen live lose love lower maintain make manage marry meet "
    "migrate move need open owe own pass pay play postpone prefer push quit raise recover reduce "
    "relocate remove rename renew rent repay replace report require reschedule reside resign "
    "retire return rewrite ride rise run scrap sell separate serve set settle shut sing smoke "
    "split start stop store study subscribe support swap switch take target teach trade transfer "
    "turn uninstall unsubscribe update upgrade use vape volunteer wake wear weigh work";

const TextMap<std::string_view>& verbs_by_stem() {
  static const auto verbs = [] {
    TextMap<std::string_view> found;
    for (const auto verb : std::views::split(kVerbs, ' '))
      found.emplace(stem_of(std::string_view(verb)), std::string_view(verb));
    found.emplace("rewrot", "rewrite");
    found.emplace("repaid", "repay");
    return found;
  }();
  return verbs;
}

bool is_known_verb(const FactTerm& term) {
  return verbs_by_stem().contains(stem_of(term.text)) || is_common_verb(term.text);
}

bool is_gerund(Terms terms) {
  return !terms.empty() && terms[0].kind == FactTerm::Kind::word &&
         terms[0].text.ends_with("ing") && terms[0].article == FactTerm::Article::none &&
         !terms[0].text.ends_with("thing");
}

bool is_past(const FactTerm& term) {
  return is_past_form(term.text) ||
         is_among(term.text, "split cut set put shut rewrote rewritten repaid");
}

bool is_participle(Terms terms) {
  return !terms.empty() && terms[0].kind == FactTerm::Kind::word &&
         terms[0].article == FactTerm::Article::none && is_past(terms[0]);
}

}  // namespace

std::string lemma_of(const FactTerm& term) {
  // A sentence's first word may have been taken for a name, which is not stemmed.
  const std::string stem = term.kind == FactTerm::Kind::name ? stem_of(term.text) : term.stem;
  const auto found = verbs_by_stem().find(stem);
  return found == verbs_by_stem().end() ? stem : std::string(found->second);
}

std::size_t find_verb(Terms terms) {
  std::size_t likely = terms.size();
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const FactTerm& term = terms[i];
    if (i > 0 && term.is("that i we") && likely < i) break;
    if (term.kind == FactTerm::Kind::self && !term.owns && likely < i) break;
    if (term.article != FactTerm::Article::none || term.owns || term.is_value()) continue;
    if (i == 0) {
      const bool is_inflected = term.text.ends_with('s') || is_past(term);
      const bool has_own_verb = terms.size() > 1 && terms[1].kind == FactTerm::Kind::word &&
                                is_among(terms[1].text, "run start expire use go cost");
      if (is_auxiliary(term.text) && !term.is_name()) return 0;
      if (is_inflected && is_known_verb(term) && !has_own_verb) likely = 0;
      continue;
    }
    const FactTerm& before = terms[i - 1];
    if (term.kind != FactTerm::Kind::word || before.owns ||
        before.kind == FactTerm::Kind::preposition)
      continue;
    // "3 am" is no verb.
    if (is_auxiliary(term.text) && (term.text != "am" || before.is_name())) return i;
    if ((is_function_word(term.text) && term.text != "own") ||
        (term.text.ends_with("ing") && !term.is("sing bring")))
      continue;
    if (before.kind == FactTerm::Kind::self && is_known_verb(term)) return i;
    if (before.kind == FactTerm::Kind::self && before.article == FactTerm::Article::none &&
        !is_adverb(term.text))
      return i;
    const bool agrees = term.text.ends_with('s') || is_past(term) || before.text.ends_with('s');
    if (likely == terms.size() && agrees && is_known_verb(term)) likely = i;
  }
  return likely;
}

Terms read_verbs(Terms terms, FactClause& clause) {
  const auto next_is = [&](std::string_view list) { return !terms.empty() && terms[0].is(list); };
  const auto take = [&] {
    clause.verb = lemma_of(terms[0]);
    terms = terms.subspan(1);
  };
  const auto become = [&](std::string_view verb) {
    clause.verb = verb;
    clause.states_change = true;
  };
  clause.is_past = is_past(terms[0]);
  take();
  if (clause.verb == "will" && next_is("be") && !clause.subject.empty() &&
      !clause.subject[0].is_name())
    take();
  if (is_among(clause.verb, "will would shall should could may might must"))
    clause.is_unsure = true;
  if (clause.verb == "do" && clause.is_negated && !terms.empty()) take();
  if (clause.verb == "have" && is_participle(terms)) {
    clause.is_past = true;
    take();
    if (clause.verb == "be" && is_gerund(terms)) clause.is_past = false;
  }
  if (clause.verb == "be" && is_gerund(terms) && is_known_verb(terms[0]) &&
      !mentions(clause.subject, "favourite favorite hobby")) {
    clause.is_ongoing = true;
    take();
  }
  if (clause.is_past && clause.is_negated && is_among(clause.verb, "smoke vape drink") &&
      mentions(terms, "since")) {
    clause.is_past = false;
    clause.states_change = true;
  }
  if (!clause.is_past || clause.is_negated || clause.is_ongoing) return terms;

  if (clause.verb == "give" && next_is("up") && is_gerund(terms.subspan(1))) {
    clause.verb = "stop";
    terms = terms.subspan(1);
  }
  // People who "used to love" a thing seldom mean that they have stopped.
  const bool used_to = clause.verb == "use" && next_is("to") && terms.size() > 1 &&
                       !terms[1].is("love like enjoy do go");
  if (used_to) terms = terms.subspan(1);
  if (used_to || (is_among(clause.verb, "stop quit cease") && is_gerund(terms))) {
    take();
    clause.is_negated = clause.states_change = true;
    clause.is_past = false;
  } else if (is_among(clause.verb, "start begin resum") && is_gerund(terms)) {
    take();
    clause.states_change = true;
  } else if (clause.verb == "become" || (clause.verb == "get" && is_participle(terms)) ||
             (clause.verb == "turn" && !terms.empty() && terms[0].is_value()) ||
             (clause.verb == "go" && next_is("vegan vegetarian"))) {
    become("be");
  }
  return terms;
}

}  // namespace keepstone
