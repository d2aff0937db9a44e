// Who did it, and whose it is: `object_to_role` and `object_to_agent` of gate/comparison.h.

#include "base/regex.h"
#include "gate/comparison.h"
#include "gate/meanings.h"
#include "gate/vocabulary.h"

namespace keepstone {
namespace {

using namespace mood;

bool share_name(const Subject& a, const Subject& b) {
  return std::ranges::find_first_of(a.names, b.names, are_alike) != a.names.end();
}

struct RoleCheck : WordComparison {
  [[nodiscard]] std::optional<Objection> check_owner() const {
    if (claimed_term.owner.empty() || said_term.owner.empty() ||
        are_alike(claimed_term.owner, said_term.owner) || claimed_term.word.is_name ||
        are_one_person(claimed_term.owner, said_term.owner))
      return std::nullopt;
    return object(Verdict::unsupported, "In the source that is somebody else's.", .15F);
  }

  /// As in "my brother Luka", or "Luka is my brother".
  [[nodiscard]] bool are_one_person(std::string_view a, std::string_view b) const {
    return std::ranges::any_of(evidence.lines, [&](const Line& line) {
      const std::vector<Term>& terms = line.reading.terms;
      for (std::size_t i = 0; i < terms.size(); ++i) {
        if (!terms[i].is_content || (terms[i].meaning != a && terms[i].meaning != b)) continue;
        std::size_t next = i + 1;
        while (is_among(line.reading.text_at(next), "is my our called named name 's new old"))
          ++next;
        // "Jon, my family is well" only speaks to Jon.
        const bool is_address =
            next < terms.size() && terms[i + 1].word.after == ',' && is_of_cast(terms[i], evidence);
        if (next < terms.size() && terms[next].is_content && !is_address &&
            terms[next].meaning == (terms[i].meaning == a ? b : a) &&
            terms[next].word.is_name != terms[i].word.is_name)
          return true;
      }
      return false;
    });
  }

  [[nodiscard]] bool has_same_subject() const {
    const Subject& said = use.clause().subject;
    if (said.names.empty())
      return !std::ranges::contains(claimed_clause.subject.names, said.other_than);
    if (said.is_group || share_name(said, claimed_clause.subject)) return true;
    // "My job is" says what I am.
    const Term& noun = use.line->reading.terms[std::max(use.clause().predicate, 1UZ) - 1];
    if (is_among(noun.word.text, "job profession occupation role title age name nationality"))
      return noun.owner.empty() || std::ranges::contains(claimed_clause.subject.names, noun.owner);
    return are_one_person(said.names.back(), claimed_clause.subject.names.back());
  }

  /// Whether the claim's subject is somewhere in the source's predicate, after one of `leads`.
  [[nodiscard]] bool takes_part(std::string_view leads = {}) const {
    const Parse& reading = use.line->reading;
    for (std::size_t i = use.clause().predicate; i < use.clause().end; ++i) {
      if (is_among(reading.text_at(i), "my your our") || reading.text_at(i + 1) == "'s") continue;
      const bool is_led = leads.empty() || is_among(reading.text_at(i - 1), leads) ||
                          is_among(reading.text_at(i - 2), leads);
      if (is_led &&
          (std::ranges::contains(claimed_clause.subject.names, reading.terms[i].meaning) ||
           is_among(reading.text_at(i), "him her them")))
        return true;
    }
    return false;
  }

  [[nodiscard]] std::optional<Objection> check_subject() const {
    const Clause& said = use.clause();
    if (claimed_clause.subject.names.empty() || said_term.is_in_subject || said_term.is_given ||
        (has(claimed_clause.moods, kAsked) && !claimed_term.is_marker))
      return std::nullopt;
    const Objection other =
        object(Verdict::unsupported, "The source says that of somebody else.", .15F);
    if (has_same_subject()) {
      const bool is_sure = !said.subject.names.empty() && !said.subject.is_group;
      const bool is_turned = are_both_heads() && claimed_clause.is_passive != said.is_passive &&
                             said.subject.is_person &&
                             claimed_term.word.text == said_term.word.text &&
                             !is_mutual(claimed_term.meaning);
      return is_sure && is_turned ? std::optional(other) : std::nullopt;
    }
    if (!claimed_clause.subject.is_person) return std::nullopt;
    if (are_both_heads() && claimed_clause.is_passive == said.is_passive) {
      if (takes_part(is_mutual(claimed_term.meaning) ? "" : "with and")) return std::nullopt;
      return other;
    }
    if (!said.subject.is_person) return std::nullopt;
    if (claimed_term.is_marker)
      return said_term.is_marker && (takes_part() || !is_among(said_term.meaning, "say tell think"))
                 ? std::optional(other)
                 : std::nullopt;
    if (takes_part()) return std::nullopt;
    return is_head() || !claimed_clause.head || has_head_in(said) ? std::optional(other)
                                                                  : std::nullopt;
  }

  /// Neither "my doctor" nor "I cook vegan food" says what I am.
  [[nodiscard]] std::optional<Objection> check_identity() const {
    const Parse& claim = evidence.claim;
    const std::size_t verb =
        term_number - (is_among(claim.text_at(term_number - 1), "a an") ? 2 : 1);
    const bool ends_phrase =
        term_number + 1 == claim.terms.size() || !claim.terms[term_number + 1].is_content;
    if (!is_head() || !claimed_clause.subject.is_person || base_form(claim.text_at(verb)) != "be" ||
        !ends_phrase || claimed_term.word.text != said_term.word.text ||
        claimed_term.word.text.ends_with("ing") || is_past_form(claimed_term.word.text))
      return std::nullopt;
    const Clause& said = use.clause();
    const auto links = [](const Term& term) {
      return is_among(base_form(term.word.text), "be as become get feel go turned 's");
    };
    const bool is_said_of_somebody =
        said.predicate == said.begin || said.head == use.index || use.index < said.begin + 2 ||
        std::ranges::any_of(
            std::span(use.line->reading.terms).subspan(said.begin, use.index - said.begin), links);
    if (is_said_of_somebody &&
        !std::ranges::contains(claimed_clause.subject.names, said_term.owner))
      return std::nullopt;
    return object(Verdict::unsupported, "The source says that of something else.", .2F);
  }

  [[nodiscard]] bool has_head_in(const Clause& clause) const {
    return std::ranges::any_of(heads_in_line(), [&](Place head) {
      return &head.clause() == &clause && !head.term().is_in_subject;
    });
  }
};

/// "I lent Jon money" does not make me the borrower.
std::optional<Objection> check_converse(const Evidence& evidence, const Matches& matches,
                                        const Clause& clause) {
  if (!clause.head || !matches[*clause.head].empty() || clause.is_passive) return std::nullopt;
  for (std::size_t i = clause.predicate; i < clause.end; ++i) {
    for (const Place place : matches[i]) {
      const Clause& said = place.clause();
      if (said.head && !said.is_passive && share_name(said.subject, clause.subject) &&
          are_converse(place.line->reading.terms[*said.head].meaning,
                       evidence.claim.terms[*clause.head].meaning))
        return Objection{Verdict::contradicted, "The source has it the other way round.", .1F,
                         place.line};
    }
  }
  return std::nullopt;
}

/// Whoever is said to have asked must have spoken some of the words.
std::optional<Objection> check_asker(const Evidence& evidence, const Matches& matches,
                                     const Clause& clause) {
  const auto is_speaker = [&](const std::string& name) {
    return std::ranges::contains(evidence.cast, name);
  };
  if (!has(clause.moods, kAsked) || has(evidence.claim.terms[clause.begin].moods, kAsked) ||
      std::ranges::none_of(clause.subject.names, is_speaker))
    return std::nullopt;
  const Line* other = nullptr;
  for (std::size_t i = clause.predicate; i < matches.size(); ++i) {
    if (is_of_cast(evidence.claim.terms[i], evidence)) continue;
    for (const Place place : matches[i]) {
      other = place.line;
      const std::string speaker =
          meaning_of_name(other->is_assistant ? "assistant" : other->speaker);
      if (evidence.claim.terms[i].is_marker ? share_name(place.clause().subject, clause.subject)
                                            : std::ranges::contains(clause.subject.names, speaker))
        return std::nullopt;
    }
  }
  if (other == nullptr) return std::nullopt;
  return Objection{Verdict::unsupported, "Somebody else said that.", .15F, other};
}

/// Whether the words are a speaker's about their own life, which leave `person` out.
bool is_about_speaker(Place place, const std::string& person) {
  const std::vector<Term>& terms = place.line->reading.terms;
  const auto is_own = [](const Term& term) { return is_among(term.word.text, "i me my myself"); };
  const auto is_persons = [&](const Term& term) {
    return term.clause == place.term().clause &&
           (term.meaning == person || is_among(term.word.text, "you your he she him her his they"));
  };
  return std::ranges::any_of(terms, is_own) && std::ranges::none_of(terms, is_persons);
}

/// A claim about one speaker cannot be made mostly of another's news, or of another's opinion.
std::optional<Objection> check_speaker(const Evidence& evidence, const Matches& matches) {
  const std::vector<Term>& terms = evidence.claim.terms;
  const auto named = std::ranges::find_first_of(terms, evidence.cast, {}, &Term::meaning);
  if (named == terms.end()) return std::nullopt;
  const std::string& person = named->meaning;
  const auto is_theirs = [&](const Line& line) { return meaning_of_name(line.speaker) == person; };
  const auto joins_in = [&](const Line& line) {
    static const Regex same(
        R"((?i)\b(?:me (?:too|neither)|same here|so (?:do|am|did|have) i|i (?:\w+ )?agree)\b)");
    return is_theirs(line) && same.find(line.text);
  };
  if (evidence.claim.text_at(1) == "and" || std::ranges::any_of(evidence.lines, joins_in))
    return std::nullopt;
  const bool is_opinion =
      named == terms.begin() && is_among(evidence.claim.text_at(1), "thinks believes");
  const auto is_borrowed = [&](Place place) {
    return !is_theirs(*place.line) && place.line->stance == Stance::statement &&
           (is_opinion || is_about_speaker(place, person));
  };
  int own = 0;
  int borrowed = 0;
  const Line* lender = nullptr;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    // What follows another speaker's name may well be about them.
    if (is_of_cast(terms[i], evidence) && terms[i].meaning != person) break;
    if (matches[i].empty() || is_of_cast(terms[i], evidence)) continue;
    const bool is_others = std::ranges::all_of(matches[i], is_borrowed);
    ++(is_others ? borrowed : own);
    if (is_others) lender = matches[i].front().line;
  }
  if (borrowed < 2 || borrowed < own) return std::nullopt;
  return Objection{Verdict::unsupported, "Somebody else said that.", .15F, lender};
}

}  // namespace

std::optional<Objection> object_to_role(const WordComparison& words) {
  const RoleCheck check{words};
  if (auto found = check.check_owner()) return found;
  if (words.claimed_term.is_in_subject) return std::nullopt;
  if (auto found = check.check_subject()) return found;
  return check.check_identity();
}

std::optional<Objection> object_to_agent(const Evidence& evidence, const Matches& matches,
                                         const Clause& clause) {
  if (auto found = check_converse(evidence, matches, clause)) return found;
  if (auto found = check_asker(evidence, matches, clause)) return found;
  return clause.begin == 0 ? check_speaker(evidence, matches) : std::nullopt;
}

}  // namespace keepstone
