// `object_to_sense` of gate/objections.h. A word of the claim is in order if the source uses it in
// the same way at least once.

#include <algorithm>
#include <array>
#include <ranges>

#include "gate/comparison.h"

namespace keepstone {
namespace {

using namespace mood;

/// A word said with `said` may only be repeated in a clause that has one of `kept_by`.
struct Guard {
  Moods said = 0;
  Moods kept_by = 0;
  std::string_view reason;
  float score = 0;
};

constexpr Moods kOpen = kHedged | kDesired | kConditional | kAsked;

constexpr auto kGuards = std::to_array<Guard>({
    {kUnreal, kUnreal | kFramed | kAsked, "That is fiction, pasted text, or was taken back.", .03F},
    {kFromAssistant, 0, "Only the assistant said that.", .03F},
    {kAsked, kOpen | kWilling | kReported, "The source only asks that.", .2F},
    {kConditional, kOpen, "The source says that only under a condition.", .2F},
    {kDesired, kOpen | kWilling, "The source only wishes or considers that.", .2F},
    {kHedged, kOpen | kReported, "The source is not sure of that.", .25F},
    {kReported, kReported | kHedged | kAsked, "The source only reports that somebody said so.",
     .25F},
    {kPlanned, kOpen | kPlanned | kWilling | kOngoing | kReported, "That has not happened yet.",
     .25F},
});

struct SenseCheck : WordComparison {
  [[nodiscard]] std::optional<Objection> objection() const {
    if (auto found = check_guards()) return found;
    if (auto found = object_to_role(*this)) return found;
    if (claimed_term.is_in_subject || claimed_term.is_marker || said_term.is_in_subject ||
        has(said_term.moods | claimed_term.moods, kAsked))
      return std::nullopt;
    return is_head() ? check_polarity_and_tense() : check_complement();
  }

  /// A question lends its words to a claim that also draws on the answer.
  [[nodiscard]] bool draws_on_reply() const {
    if (!use.line->reply) return false;
    const std::size_t turn = evidence.lines[*use.line->reply].turn;
    for (std::size_t i = 0; i < matches.size(); ++i) {
      const auto is_in_reply = [&](Place place) {
        return place.line->turn == turn && !has(place.term().moods, kAsked | kUnreal);
      };
      if (!is_of_cast(evidence.claim.terms[i], evidence) &&
          std::ranges::any_of(matches[i], is_in_reply))
        return true;
    }
    return false;
  }

  [[nodiscard]] bool tells_when() const {
    return std::ranges::any_of(evidence.claim.values, [&](const Value& value) {
      return value.kind != Value::Kind::number || evidence.claim.text_at(value.first - 1) == "at";
    });
  }

  [[nodiscard]] Moods moods_to_keep() const {
    Moods waived = 0;
    if (said_term.is_given || said_term.is_in_subject || claimed_term.is_in_subject ||
        claimed_term.is_given || claimed_term.is_value)
      waived |= kOpen | kReported | kPlanned;
    if (draws_on_reply()) waived |= kAsked | kFromAssistant;
    if (std::ranges::contains(evidence.claim.terms, "assist", &Term::meaning))
      waived |= kFromAssistant;
    if (has(said_term.moods & claimed_term.moods, kNegated)) waived |= kPlanned | kDesired;
    if (!has(claimed_clause.moods, kPast) && tells_when()) waived |= kPlanned;
    if (evidence.claim.text_at(claimed_clause.begin - 1) == "when" &&
        !has(claimed_clause.moods, kPast))
      waived |= kOpen | kPlanned;
    // People are the authority on themselves.
    if (is_among(use.line->reading.text_at(use.clause().begin), "he she")) waived |= kReported;
    return static_cast<Moods>(said_term.moods & ~waived);
  }

  [[nodiscard]] std::optional<Objection> check_guards() const {
    const Moods moods = moods_to_keep();
    Moods claimed = claimed_clause.moods | claimed_term.moods;
    // A question may show what the asker wants, but not what anybody else does.
    if (has(moods, kAsked) && claimed_clause.subject.is_person &&
        (use.line->reading.text_at(0) == "want" || claimed_term.is_marker ||
         !std::ranges::contains(claimed_clause.subject.names, meaning_of_name(use.line->speaker))))
      claimed &= static_cast<Moods>(~(kDesired | kWilling));
    // To pass on what others say is not to think it.
    if (has(moods, kReported) && !has(moods, kHedged) && has(claimed, kHedged) &&
        has(claimed, kReported) &&
        is_among(evidence.claim.text_at(claimed_clause.begin - 1), "thinks believes") &&
        evidence.claim.terms.front().meaning == meaning_of_name(use.line->speaker))
      claimed &= static_cast<Moods>(~(kHedged | kReported));
    for (const Guard& guard : kGuards) {
      if (has(moods, guard.said) && !has(claimed, guard.kept_by))
        return object(Verdict::unsupported, guard.reason, guard.score);
    }
    return std::nullopt;
  }

  /// Whether the claim is about the peanuts of "I'm not allergic to fish, only to peanuts".
  [[nodiscard]] bool names_exception() const {
    const Parse& reading = use.line->reading;
    const auto is_excepted = [&](Place place) {
      return place.line == use.line && place.index > use.index &&
             !has(place.term().moods, kNegated) &&
             (is_among(reading.text_at(place.index - 1), "just only but except") ||
              is_among(reading.text_at(place.index - 2), "just only except"));
    };
    return std::ranges::any_of(matches | std::views::join, is_excepted);
  }

  /// For a word that is not the head.
  [[nodiscard]] std::optional<Objection> check_complement() const {
    if (has(claimed_clause.moods, kNegated | kEnded)) return std::nullopt;
    if (!claimed_clause.head) {
      if (!has(said_term.moods, kNegated)) return std::nullopt;
      return object(Verdict::contradicted, "The source says the opposite.", .1F);
    }
    // Other verbs may hold a negation of their own, as "dislikes" does.
    const bool affirms = is_among(evidence.claim.terms[*claimed_clause.head].meaning,
                                  "own buy get live work use like go visit eat drink take play");
    const std::vector<Place> heads = heads_in_line();
    if (has(said_term.moods, kNegated) && !said_term.is_given && (affirms || !heads.empty()))
      return object(Verdict::contradicted, "The source says the opposite.", .1F);
    if (has(said_term.moods, kEnded) && heads.empty() && !claimed_term.is_given &&
        !has(claimed_clause.moods, kPast | kOpen) &&
        !is_past_form(evidence.claim.text_at(*claimed_clause.head)))
      return object(Verdict::contradicted, "The source says that this is no longer so.", .1F);
    // "I bought a car and rented a flat" does not say that I bought a flat.
    const Clause& said = use.clause();
    const auto is_other_deed = [&](Place head) {
      const Clause& deed = head.clause();
      const Parse& reading = head.line->reading;
      const Clause& later = deed.begin > said.begin ? deed : said;
      const auto is_own_object = [&](const Term& term) {
        return term.is_content &&
               !std::ranges::contains(evidence.claim.terms, term.meaning, &Term::meaning);
      };
      return &deed != &said && deed.head == head.index &&
             is_among(reading.text_at(later.begin - 1), "and but") &&
             std::ranges::any_of(
                 std::span(reading.terms).subspan(head.index, deed.end - head.index),
                 is_own_object);
    };
    if (!heads.empty() && said.head && *said.head < use.index &&
        std::ranges::all_of(heads, is_other_deed))
      return object(Verdict::unsupported, "The source says that of something else.", .2F);
    return std::nullopt;
  }

  /// "I signed up to run" is not "ran", though "I managed to run" is.
  [[nodiscard]] bool makes_deed_of_aim() const {
    const Parse& reading = use.line->reading;
    return is_past_form(claimed_term.word.text) && !claimed_clause.is_passive &&
           !has(claimed_term.moods, kOpen | kPlanned | kNegated) &&
           reading.text_at(use.index - 1) == "to" && !is_past_form(said_term.word.text) &&
           !said_term.word.text.ends_with("ing") &&
           !is_among(reading.text_at(use.index - 2),
                     "managed got had able happened used started began came went forced chance "
                     "opportunity decided chose great nice good glad happy lucky proud awesome "
                     "amazing cool fun");
  }

  [[nodiscard]] std::optional<Objection> check_polarity_and_tense() const {
    if (makes_deed_of_aim())
      return object(Verdict::unsupported, "The source does not say that it was done.", .25F);
    const Moods said = said_term.moods;
    const Moods claimed = claimed_term.moods;
    const bool is_denied =
        has(said, kNegated) && !has(said, kEnded) && !said_term.is_given && !names_exception();
    if ((is_denied && !has(claimed, kNegated | kEnded)) ||
        (has(claimed, kNegated) && !has(said, kNegated | kEnded) && are_both_heads()))
      return object(Verdict::contradicted, "The source says the opposite.", .1F);
    if (has(said, kEnded) && !has(claimed, kEnded | kNegated | kPast) &&
        !is_past_form(claimed_term.word.text))
      return object(Verdict::contradicted, "The source says that this is no longer so.", .1F);
    if (!are_both_heads() || has(said | claimed, kNegated) || has(said, kEnded))
      return std::nullopt;
    const bool was_so = is_among(use.line->reading.text_at(use.index - 1), "was were") &&
                        evidence.claim.text_at(term_number - 1) == "is" &&
                        !is_among(said_term.word.text, "named called");
    const bool is_present = !has(claimed, kPast | kEnded | kOpen | kReported) &&
                            (was_so || !is_past_form(claimed_term.word.text));
    if ((has(said, kPast) && !has(said, kOpen) && is_present) ||
        (has(claimed, kEnded) && !has(said, kPast)) ||
        (has(said, kOngoing) && has(claimed, kPast) && is_past_form(claimed_term.word.text)))
      return object(Verdict::unsupported, "The source says that of another time.", .25F);
    return std::nullopt;
  }
};

}  // namespace

std::optional<Objection> object_to_sense(const Evidence& evidence, const Matches& matches) {
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (is_of_cast(evidence.claim.terms[i], evidence)) continue;
    std::optional<Objection> mildest;
    for (const Place place : matches[i]) {
      const auto objection = SenseCheck{{evidence, matches, i, place}}.objection();
      if (!objection || !mildest || objection->score > mildest->score) mildest = objection;
      if (!objection) break;
    }
    if (mildest) return mildest;
  }
  for (const Clause& clause : evidence.claim.clauses) {
    if (auto objection = object_to_agent(evidence, matches, clause)) return objection;
  }
  return std::nullopt;
}

}  // namespace keepstone
