#include "facts/clauses.h"

#include <algorithm>

#include "facts/verbs.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr std::string_view kJoiners = "and but so because though although which who then plus";
constexpr std::string_view kDoubts =
    "if unless whether when whenever while maybe perhaps probably possibly hopefully "
    "almost nearly sometimes occasionally temporarily briefly supposedly apparently once or "
    "tomorrow tonight soon pretend imagine suppose joke kidding dream";
constexpr std::string_view kSpans =
    "minute hour day night week weekend month year while bit summer lent";

/// Takes out the words that colour the whole clause.
Phrase read_adverbs(Terms terms, FactClause& clause) {
  Phrase rest;
  rest.reserve(terms.size());
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const FactTerm& term = terms[i];
    const std::string_view next = i + 1 < terms.size() ? terms[i + 1].text : std::string_view();
    const auto is_pair = [&](std::string_view first, std::string_view second) {
      const bool found = term.text == first && next == second;
      if (found) ++i;
      return found;
    };
    if (term.kind == TermKind::name && term.after != '.') {
      rest.push_back(term);
      continue;
    }
    if (is_pair("no", "longer")) {
      clause.is_negated = clause.states_change = true;
    } else if (is_pair("for", "now") || is_pair("right", "now")) {
      clause.is_unsure = true;
    } else if (is_pair("any", "more") || is_pair("any", "longer") || is_pair("these", "days") ||
               is_pair("for", "good") || is_pair("now", "on") ||
               is_among(term.text, "now anymore nowadays again") ||
               (term.text == "instead" && next != "of")) {
      clause.states_change = true;
    } else if (is_pair("as", "well") || is_among(term.text, "also too another")) {
      clause.adds = true;
    } else if (is_among(term.text, "not never") || (term.text == "no" && i > 0)) {
      clause.is_unsure |= clause.is_negated || next == "only";
      clause.is_negated = true;
    } else if (!is_pair("at", "all") && !is_among(term.text, "usually always normally any")) {
      rest.push_back(term);
    }
  }
  return rest;
}

/// Takes out "last week", "two years ago" and "in May".
void drop_date(Phrase& terms, FactClause& clause) {
  for (std::size_t i = 0; i < terms.size(); ++i) {
    std::size_t first = i;
    std::size_t end = i;
    const FactTerm& term = terms[i];
    if (term.text == "ago") {
      while (first > 0 &&
             (terms[first - 1].is(kSpans) || terms[first - 1].kind == TermKind::number ||
              terms[first - 1].is("few couple of about several")))
        --first;
      clause.is_long_ago |= i > 0 && terms[i - 1].text == "years";
      end = i + 1;
    } else if (term.kind == TermKind::period && !term.is("summer winter spring autumn") &&
               (i == 0 || terms[i - 1].kind != TermKind::preposition)) {
      end = i + 1;
    } else if (term.is("in on since last this")) {
      std::size_t last = i + 1;
      bool is_date = false;
      for (; last < terms.size() && (terms[last].is_value() || terms[last].is("morning")); ++last) {
        // "On Fridays" and "in winter" come round again.
        const bool recurs =
            terms[last].is_plural || (terms[last].kind == TermKind::period && term.is("in"));
        is_date |= (terms[last].kind != TermKind::number && !recurs) || is_year(terms[last]);
        clause.is_long_ago |= is_year(terms[last]);
      }
      if (is_date) end = last;
    }
    if (end == i) continue;
    terms.erase(terms.begin() + static_cast<std::ptrdiff_t>(first),
                terms.begin() + static_cast<std::ptrdiff_t>(end));
    i = first - 1;
  }
}

/// "As a child", "after university".
bool is_in_youth(Terms terms) {
  return std::ranges::adjacent_find(terms, [](const FactTerm& first, const FactTerm& second) {
           return first.is("as after") && second.is("child kid school college university");
         }) != terms.end();
}

/// Where the subject starts, after "On Mondays" or "Hey Mel".
std::size_t start_of_subject(Terms terms) {
  if (terms.size() < 2) return 0;
  const std::size_t last = terms.size() - 1;
  if (terms[last].kind == TermKind::self && !terms[last - 1].is("and")) return last;
  if (terms[0].kind != TermKind::preposition && terms[0].kind != TermKind::period) return 0;
  for (std::size_t i = last; i > 0; --i) {
    if (terms[i].after == ',' || terms[i].owns || terms[i].article == FactTerm::Article::the)
      return i;
  }
  return 0;
}

void read_predicate(Terms terms, FactClause& clause) {
  for (const FactTerm& term : terms) {
    const bool is_link =
        term.kind == TermKind::word && is_among(term.text, "and called named instead");
    if ((term.kind == TermKind::preposition || is_link) && !ends_in(clause.object, "instead")) {
      if (term.text == "of" && !clause.adjuncts.empty() &&
          clause.adjuncts.back().preposition == "instead")
        continue;
      clause.adjuncts.push_back({term.text, {}});
      continue;
    }
    if (term.is("every each") || (term.after == ',' && !term.is_value() && !clause.object.empty()))
      clause.adjuncts.push_back({",", {}});
    (clause.adjuncts.empty() ? clause.object : clause.adjuncts.back().terms).push_back(term);
  }
}

bool is_definite(Terms terms) {
  return !terms.empty() && (terms[0].article == FactTerm::Article::the ||
                            std::ranges::any_of(terms, &FactTerm::owns));
}

FactClause clause_of(Terms written) {
  FactClause clause;
  const Phrase all = read_adverbs(written, clause);
  const Terms terms(all);
  const std::size_t verb = find_verb(terms);
  const std::size_t start = start_of_subject(terms.first(verb));
  clause.subject.assign(terms.begin() + static_cast<std::ptrdiff_t>(start),
                        terms.begin() + static_cast<std::ptrdiff_t>(verb));
  if (verb == terms.size()) return clause;
  Phrase rest = joined(read_verbs(terms.subspan(verb), clause), {});
  const Terms opening = terms.first(start);
  if (!opening.empty() && !opening[0].is("update correction news well so")) {
    if (opening[0].kind != TermKind::preposition) rest.push_back({",", ",", TermKind::preposition});
    rest = joined(rest, opening);
  }
  const bool is_passing = std::ranges::any_of(rest, [](const FactTerm& term) {
    return term.kind == TermKind::period &&
           (term.text == "today" || term.text.starts_with("this "));
  });
  const bool has_stopped = clause.is_negated && mentions(terms, "stopped quit gave since");
  if ((clause.is_past && !mentions(rest, "born")) || has_stopped) drop_date(rest, clause);
  clause.is_unsure |= is_passing && ((!clause.is_past && !has_stopped) ||
                                     mentions(rest, "cancelled canceled moved"));
  clause.is_long_ago |=
      clause.is_past && (mentions(rest, "age childhood originally teenager") || is_in_youth(rest));
  read_predicate(rest, clause);
  clause.is_unsure |= clause.verb != "be" && ends_in(clause.after("for"), kSpans);
  clause.is_unsure |= mentions(rest, "until till") &&
                      !ends_in(clause.object, "open valid postponed delayed extended");
  if (clause.verb == "be" && is_definite(clause.object) && !is_definite(clause.subject) &&
      !clause.subject.empty() && !clause.object[0].is_value()) {
    clause.object = std::exchange(clause.subject, std::move(rest));
    clause.adjuncts.clear();
  }
  const auto is_new = [](const FactTerm& term) {
    return term.kind == TermKind::word && is_among(term.text, "new current");
  };
  clause.states_change |= mentions(clause.subject, "new") && is_definite(clause.subject);
  std::erase_if(clause.subject, is_new);
  return clause;
}

bool may_start_clause(const FactTerm& term) {
  return (term.after != 0 && term.after != '-' && term.after != '/') ||
         (term.kind == TermKind::word && is_among(term.text, kJoiners));
}

Terms without_joiners(Terms terms) {
  while (!terms.empty() && terms[0].is(kJoiners)) terms = terms.subspan(1);
  return terms;
}

bool has_verb(Terms terms) {
  terms = without_joiners(terms);
  const Phrase plain = without(terms, "now no longer not never also");
  return find_verb(plain) < plain.size() || (plain.size() > 1 && plain[0].is("live work use"));
}

void read_sentence(Terms sentence, std::vector<FactClause>& clauses) {
  const bool is_unsure =
      mentions(sentence, kDoubts) || std::ranges::any_of(sentence, [](const FactTerm& term) {
        return term.after == '"' && term.kind == TermKind::self;
      });
  const auto add = [&](Terms terms, bool follows) {
    const bool is_relative = terms[0].is("who which");
    terms = without_joiners(terms);
    if (terms.empty()) return;
    Phrase whole = joined(terms, {});
    // "I left Siemens and now work at Bosch."
    const Phrase plain = without(terms, "now no longer not never also");
    if (follows && !plain.empty() && (find_verb(plain) == 0 || plain[0].is("live work use")))
      whole = joined(clauses.back().subject, terms);
    clauses.push_back(clause_of(whole));
    clauses.back().is_unsure |= is_unsure || is_relative;
  };
  const std::size_t before = clauses.size();
  std::size_t start = 0;
  for (std::size_t i = 1; i < sentence.size(); ++i) {
    if (!may_start_clause(sentence[i])) continue;
    std::size_t end = i + 1;
    while (end < sentence.size() && !may_start_clause(sentence[end])) ++end;
    if (!has_verb(sentence.subspan(i, end - i)) || !has_verb(sentence.subspan(start, i - start)))
      continue;
    add(sentence.subspan(start, i - start), clauses.size() > before);
    start = i;
  }
  add(sentence.subspan(start), clauses.size() > before);
}

}  // namespace

Terms FactClause::after(std::string_view prepositions) const {
  for (const Adjunct& adjunct : adjuncts) {
    if (is_among(adjunct.preposition, prepositions)) return adjunct.terms;
  }
  return {};
}

Phrase FactClause::conditions(std::string_view except) const {
  Phrase terms;
  for (const Adjunct& adjunct : adjuncts) {
    if (!is_among(adjunct.preposition, except))
      terms.insert(terms.end(), adjunct.terms.begin(), adjunct.terms.end());
  }
  return terms;
}

std::vector<FactClause> clauses_of(Terms terms) {
  std::vector<FactClause> clauses;
  std::size_t start = 0;
  for (std::size_t i = 1; i <= terms.size(); ++i) {
    if (i < terms.size() && terms[i].after != '.') continue;
    read_sentence(terms.subspan(start, i - start), clauses);
    start = i;
  }
  return clauses;
}

}  // namespace keepstone
