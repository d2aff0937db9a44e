// `object_to_arrangement` of gate/objections.h.

#include <algorithm>

#include "gate/meanings.h"
#include "gate/objections.h"
#include "gate/vocabulary.h"

namespace keepstone {
namespace {

using namespace mood;

constexpr std::string_view kObject = "object";
constexpr std::string_view kSubject = "subject";

/// How a word hangs on its clause: as subject, as object, or by a preposition. Empty if unclear.
std::string_view slot_of(const Parse& reading, std::size_t i) {
  const Clause& clause = reading.clauses[reading.terms[i].clause];
  if (reading.terms[i].is_in_subject) return kSubject;
  for (; i > clause.predicate && reading.terms[i].word.after != ','; --i) {
    const std::string_view word = reading.text_at(i - 1);
    if (clause.head == i - 1) return kObject;
    if (is_among(word, "into onto")) return "to";
    if (is_preposition(word) || word == "than") return word;
    if (!reading.terms[i - 1].is_content &&
        !is_among(word, "a an the some my our your his her their 's"))
      break;
  }
  return {};
}

bool is_always_in(std::string_view slot, std::span<const Place> uses) {
  return !uses.empty() && std::ranges::all_of(uses, [&](Place use) {
    return slot_of(use.line->reading, use.index) == slot;
  });
}

/// "I traded my guitar for a keyboard" does not leave me with a guitar.
std::optional<Objection> check_swap(const Evidence& evidence, const Matches& matches,
                                    const Clause& clause) {
  for (std::size_t a = clause.begin; a < clause.end; ++a) {
    const std::string_view first = slot_of(evidence.claim, a);
    if (first.empty() || matches[a].empty() || is_of_cast(evidence.claim.terms[a], evidence))
      continue;
    for (std::size_t b = a + 1; b < clause.end; ++b) {
      const std::string_view second = slot_of(evidence.claim, b);
      if (second.empty() || second == first || (first == kSubject && second != "than")) continue;
      if (is_always_in(second, matches[a]) && is_always_in(first, matches[b]) &&
          matches[a].front().line == matches[b].front().line)
        return Objection{Verdict::contradicted, "The source has it the other way round.", .1F,
                         matches[a].front().line};
    }
  }
  return std::nullopt;
}

bool is_in_claim(const Term& term, const Evidence& evidence) {
  return std::ranges::any_of(evidence.claim.terms,
                             [&](const Term& own) { return are_alike(own.meaning, term.meaning); });
}

/// Whether the deed's clause has only other things in that slot.
bool is_taken(std::string_view slot, Place deed, const Evidence& evidence) {
  const Parse& reading = deed.line->reading;
  bool is_filled = false;
  for (std::size_t i = deed.index + 1; i < deed.clause().end; ++i) {
    const Term& term = reading.terms[i];
    if (!term.is_content || term.is_value || slot_of(reading, i) != slot) continue;
    if (is_in_claim(term, evidence) || is_among(term.word.text, "thing things stuff")) return false;
    is_filled = true;
  }
  return is_filled;
}

/// Each is told with a time of its own.
bool are_separate_events(Place a, Place b) {
  const auto time_of = [](Place place) -> std::string_view {
    for (const Value& value : place.line->reading.values) {
      if (value.kind != Value::Kind::number && value.first >= place.clause().begin &&
          value.first < place.clause().end)
        return value.text;
    }
    return {};
  };
  return !time_of(a).empty() && !time_of(b).empty() && time_of(a) != time_of(b);
}

/// "I broke my phone. I lost my wallet" does not say that I lost my phone.
std::optional<Objection> check_splice(const Evidence& evidence, const Matches& matches,
                                      const Clause& clause) {
  if (!clause.head || matches[*clause.head].empty()) return std::nullopt;
  const std::vector<Place>& deeds = matches[*clause.head];
  const auto is_of_other_deed = [&](Place use) {
    const auto head = use.clause().head;
    return head && *head < use.index && !is_in_claim(use.line->reading.terms[*head], evidence) &&
           std::ranges::none_of(deeds, [&](Place deed) { return &deed.clause() == &use.clause(); });
  };
  for (std::size_t i = *clause.head + 1; i < clause.end; ++i) {
    const std::string_view slot = slot_of(evidence.claim, i);
    if (slot.empty() || is_of_cast(evidence.claim.terms[i], evidence)) continue;
    if (matches[i].empty() || !std::ranges::all_of(matches[i], is_of_other_deed)) continue;
    const auto has_no_room = [&](Place deed) { return is_taken(slot, deed, evidence); };
    const auto is_apart = [&](Place deed) {
      return std::ranges::all_of(matches[i],
                                 [&](Place use) { return are_separate_events(deed, use); });
    };
    if ((is_always_in(slot, matches[i]) && std::ranges::all_of(deeds, has_no_room)) ||
        std::ranges::all_of(deeds, is_apart))
      return Objection{Verdict::unsupported, "The source says that of something else.", .2F,
                       matches[i].front().line};
  }
  return std::nullopt;
}

bool is_negative(const Term& term) {
  const std::string& word = term.word.text;
  const bool has_affix = word.size() > 5 && (word.starts_with("un") || word.starts_with("dis") ||
                                             word.starts_with("imp") || word.ends_with("less"));
  return has(term.moods, kNegated | kEnded) || is_negation(word) || implies_denial(term.meaning) ||
         (has_affix && !word.starts_with("under") && !word.starts_with("import"));
}

/// A "not" or "no longer" needs something negative where the source speaks of the same thing.
std::optional<Objection> check_denial(const Evidence& evidence, const Matches& matches,
                                      const Clause& clause) {
  const Line* affirming = nullptr;
  for (std::size_t i = clause.begin; i < clause.end; ++i) {
    const Term& term = evidence.claim.terms[i];
    if (!has(term.moods, kNegated | kEnded) || is_of_cast(term, evidence)) continue;
    for (const Place use : matches[i]) {
      const Line* next = use.line == &evidence.lines.back() ? use.line : use.line + 1;
      const bool goes_on = std::ranges::any_of(next->reading.terms, [](const Term& each) {
        return has(each.moods, kNegated | kEnded) &&
               is_among(each.word.text, "it them one anymore");
      });
      const bool is_over = !has(term.moods, kNegated) && has(use.term().moods, kPast);
      if (use.line->reply || goes_on || is_over ||
          std::ranges::any_of(use.line->reading.terms, is_negative))
        return std::nullopt;
      affirming = use.line;
    }
  }
  if (affirming == nullptr) return std::nullopt;
  return Objection{Verdict::unsupported, "The source does not deny that.", .1F, affirming};
}

bool is_removed_kin(const Parse& reading, std::size_t i) {
  return is_among(reading.text_at(i - 1), "ex former step half foster future") ||
         (reading.text_at(i + 1) == "in" && is_among(reading.text_at(i + 2), "law laws"));
}

/// A mother-in-law is no mother.
std::optional<Objection> check_kin(const Evidence& evidence, const Matches& matches,
                                   const Clause& clause) {
  for (std::size_t i = clause.begin; i < clause.end; ++i) {
    const auto differs = [&](Place use) {
      return is_removed_kin(use.line->reading, use.index) != is_removed_kin(evidence.claim, i);
    };
    if (is_person_word(evidence.claim.text_at(i)) && !matches[i].empty() &&
        std::ranges::all_of(matches[i], differs))
      return Objection{Verdict::unsupported, "The source says that of somebody else.", .15F,
                       matches[i].front().line};
  }
  return std::nullopt;
}

}  // namespace

std::optional<Objection> object_to_arrangement(const Evidence& evidence, const Matches& matches) {
  for (const Clause& clause : evidence.claim.clauses) {
    for (const auto check : {check_swap, check_splice, check_denial, check_kin}) {
      if (auto objection = check(evidence, matches, clause)) return objection;
    }
  }
  return std::nullopt;
}

}  // namespace keepstone
