// `object_to_sense` of gate/objections.h. A word of the claim is in order if the source uses it in
// the same way at least once.

#include <algorithm>
#include <array>

#include "gate/meanings.h"
#include "gate/objections.h"
#include "gate/vocabulary.h"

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
    {kReported, kReported | kHedged | kAsked, "The source only reports that somebody said so.", .25F},
    {kPlanned, kOpen | kPlanned | kWilling | kOngoing | kReported, "That has not happened yet.", .25F},
});

bool has(Moods moods, Moods any) { return (moods & any) != 0; }

bool share_name(const Subject& a, const Subject& b) {
  return std::ranges::find_first_of(a.names, b.names, are_alike) != a.names.end();
}

/// Compares one word of the claim with one use of it in the source.
class Comparison {
 public:
  Comparison(const Evidence& evidence, const Matches& matches, std::size_t index, Place place)
      : evidence_(evidence),
        matches_(matches),
        index_(index),
        place_(place),
        term_(evidence.claim.terms[index]),
        clause_(evidence.claim.clauses[term_.clause]),
        said_(place.term()) {}

  [[nodiscard]] std::optional<Objection> objection() const {
    if (auto found = check_guards()) return found;
    if (auto found = check_owner()) return found;
    if (term_.is_in_subject || term_.is_marker || term_.is_value) return std::nullopt;
    if (auto found = check_subject()) return found;
    return is_head() ? check_polarity_and_tense() : std::nullopt;
  }

 private:
  [[nodiscard]] bool is_head() const { return clause_.head == index_; }
  [[nodiscard]] bool are_both_heads() const {
    return is_head() && place_.clause().head == place_.index;
  }
  [[nodiscard]] Objection object(Verdict verdict, std::string_view reason, float score) const {
    return {verdict, reason, score, place_.line};
  }

  /// A question lends its words to a claim that also draws on the answer.
  [[nodiscard]] bool draws_on_reply() const {
    if (!place_.line->reply) return false;
    const std::size_t turn = evidence_.lines[*place_.line->reply].turn;
    for (std::size_t i = 0; i < matches_.size(); ++i) {
      const auto is_in_reply = [&](Place place) {
        return place.line->turn == turn && !has(place.term().moods, kAsked | kUnreal);
      };
      if (!is_of_cast(evidence_.claim.terms[i], evidence_) && std::ranges::any_of(matches_[i], is_in_reply))
        return true;
    }
    return false;
  }

  [[nodiscard]] bool tells_when() const {
    return std::ranges::any_of(evidence_.claim.values, [&](const Value& value) {
      return value.kind != Value::Kind::number || evidence_.claim.text_at(value.first - 1) == "at";
    });
  }

  [[nodiscard]] Moods moods_to_keep() const {
    Moods waived = 0;
    if (said_.is_given || said_.is_in_subject || term_.is_in_subject || term_.is_given || term_.is_value)
      waived |= kOpen | kReported | kPlanned;
    if (draws_on_reply()) waived |= kAsked | kFromAssistant;
    if (std::ranges::contains(evidence_.claim.terms, "assist", &Term::meaning)) waived |= kFromAssistant;
    if (has(said_.moods & term_.moods, kNegated)) waived |= kPlanned | kDesired;
    if (!has(clause_.moods, kPast) && tells_when()) waived |= kPlanned;
    // People are the authority on themselves.
    if (is_among(place_.line->reading.text_at(place_.clause().begin), "he she")) waived |= kReported;
    return static_cast<Moods>(said_.moods & ~waived);
  }

  [[nodiscard]] std::optional<Objection> check_guards() const {
    const Moods moods = moods_to_keep();
    for (const Guard& guard : kGuards) {
      if (has(moods, guard.said) && !has(clause_.moods | term_.moods, guard.kept_by))
        return object(Verdict::unsupported, guard.reason, guard.score);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Objection> check_owner() const {
    if (term_.owner.empty() || said_.owner.empty() || are_alike(term_.owner, said_.owner) ||
        term_.word.is_name || are_one_person(term_.owner, said_.owner))
      return std::nullopt;
    return object(Verdict::unsupported, "In the source that is somebody else's.", .15F);
  }

  /// As in "my brother Luka", or "Luka is my brother".
  [[nodiscard]] bool are_one_person(std::string_view a, std::string_view b) const {
    return std::ranges::any_of(evidence_.lines, [&](const Line& line) {
      const std::vector<Term>& terms = line.reading.terms;
      for (std::size_t i = 0; i < terms.size(); ++i) {
        if (!terms[i].is_content || (terms[i].meaning != a && terms[i].meaning != b)) continue;
        std::size_t next = i + 1;
        while (is_among(line.reading.text_at(next), "is my our called named name 's new old")) ++next;
        if (next < terms.size() && terms[next].meaning == (terms[i].meaning == a ? b : a) &&
            terms[next].word.is_name != terms[i].word.is_name)
          return true;
      }
      return false;
    });
  }

  [[nodiscard]] bool has_same_subject() const {
    const Subject& said = place_.clause().subject;
    if (said.names.empty()) return !std::ranges::contains(clause_.subject.names, said.other_than);
    if (said.is_group || share_name(said, clause_.subject)) return true;
    return are_one_person(said.names.back(), clause_.subject.names.back());
  }

  /// Whether the claim's subject is somewhere in the source's predicate, after one of `leads`.
  [[nodiscard]] bool takes_part(std::string_view leads = {}) const {
    const Reading& reading = place_.line->reading;
    for (std::size_t i = place_.clause().predicate; i < place_.clause().end; ++i) {
      if (is_among(reading.text_at(i), "my your our") || reading.text_at(i + 1) == "'s") continue;
      const bool is_led = leads.empty() || is_among(reading.text_at(i - 1), leads) ||
                          is_among(reading.text_at(i - 2), leads);
      if (is_led && (std::ranges::contains(clause_.subject.names, reading.terms[i].meaning) ||
                     is_among(reading.text_at(i), "him her them")))
        return true;
    }
    return false;
  }

  [[nodiscard]] std::optional<Objection> check_subject() const {
    const Clause& said = place_.clause();
    if (clause_.subject.names.empty() || said_.is_in_subject || said_.is_given ||
        has(clause_.moods, kAsked) || is_of_cast(term_, evidence_))
      return std::nullopt;
    const Objection other = object(Verdict::unsupported, "The source says that of somebody else.", .15F);
    if (has_same_subject()) {
      const bool is_sure = !said.subject.names.empty() && !said.subject.is_group;
      const bool is_turned = are_both_heads() && clause_.is_passive != said.is_passive &&
                             said.subject.is_person && term_.word.text == said_.word.text &&
                             !is_mutual(term_.meaning);
      return is_sure && is_turned ? std::optional(other) : std::nullopt;
    }
    if (!clause_.subject.is_person) return std::nullopt;
    if (are_both_heads() && clause_.is_passive == said.is_passive) {
      if (takes_part(is_mutual(term_.meaning) ? "" : "with and")) return std::nullopt;
      return other;
    }
    if (!said.subject.is_person || takes_part() || !is_head()) return std::nullopt;
    return other;
  }

  [[nodiscard]] std::optional<Objection> check_polarity_and_tense() const {
    const Moods said = said_.moods;
    const Moods claimed = term_.moods;
    if (has(said, kAsked) || has(claimed, kAsked) || said_.is_in_subject) return std::nullopt;
    const bool is_denied = has(said, kNegated) && !has(said, kEnded) && !said_.is_given;
    if ((is_denied && !has(claimed, kNegated | kEnded)) ||
        (has(claimed, kNegated) && !has(said, kNegated | kEnded) && are_both_heads()))
      return object(Verdict::contradicted, "The source says the opposite.", .1F);
    if (has(said, kEnded) && !has(claimed, kEnded | kNegated | kPast) && !is_past_form(term_.word.text))
      return object(Verdict::contradicted, "The source says that this is no longer so.", .1F);
    if (!are_both_heads() || has(said | claimed, kNegated) || has(said, kEnded)) return std::nullopt;
    const bool is_present = !has(claimed, kPast | kEnded | kOpen | kReported) && !is_past_form(term_.word.text);
    if ((has(said, kPast) && !has(said, kOpen) && is_present) ||
        (has(claimed, kEnded) && !has(said, kPast)) ||
        (has(said, kOngoing) && has(claimed, kPast) && is_past_form(term_.word.text)))
      return object(Verdict::unsupported, "The source says that of another time.", .25F);
    return std::nullopt;
  }

  const Evidence& evidence_;
  const Matches& matches_;
  std::size_t index_;
  Place place_;
  const Term& term_;
  const Clause& clause_;
  const Term& said_;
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
        return Objection{Verdict::contradicted, "The source has it the other way round.", .1F, place.line};
    }
  }
  return std::nullopt;
}

/// Whoever is said to have asked must have spoken some of the words.
std::optional<Objection> check_asker(const Evidence& evidence, const Matches& matches,
                                     const Clause& clause) {
  const auto is_speaker = [&](const std::string& name) { return std::ranges::contains(evidence.cast, name); };
  if (!has(clause.moods, kAsked) || has(evidence.claim.terms[clause.begin].moods, kAsked) ||
      std::ranges::none_of(clause.subject.names, is_speaker))
    return std::nullopt;
  const Line* other = nullptr;
  for (std::size_t i = clause.predicate; i < matches.size(); ++i) {
    if (is_of_cast(evidence.claim.terms[i], evidence)) continue;
    for (const Place place : matches[i]) {
      other = place.line;
      const std::string speaker = meaning_of_name(other->is_assistant ? "assistant" : other->speaker);
      if (std::ranges::contains(clause.subject.names, speaker) ||
          (evidence.claim.terms[i].is_marker && share_name(place.clause().subject, clause.subject)))
        return std::nullopt;
    }
  }
  if (other == nullptr) return std::nullopt;
  return Objection{Verdict::unsupported, "Somebody else said that.", .15F, other};
}

}  // namespace

std::optional<Objection> object_to_sense(const Evidence& evidence, const Matches& matches) {
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (is_of_cast(evidence.claim.terms[i], evidence)) continue;
    std::optional<Objection> mildest;
    for (const Place place : matches[i]) {
      const auto objection = Comparison(evidence, matches, i, place).objection();
      if (!objection || !mildest || objection->score > mildest->score) mildest = objection;
      if (!objection) break;
    }
    if (mildest) return mildest;
  }
  for (const Clause& clause : evidence.claim.clauses) {
    if (auto objection = check_converse(evidence, matches, clause)) return objection;
    if (auto objection = check_asker(evidence, matches, clause)) return objection;
  }
  return std::nullopt;
}

}  // namespace keepstone
