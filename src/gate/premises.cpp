#include "gate/premises.h"

#include <algorithm>
#include <set>

#include "gate/vocabulary.h"

namespace keepstone {
namespace {

using Choice = std::set<std::size_t>;

/// Words that any retelling may add, as they only say whose view it is.
constexpr std::string_view kRetelling =
    "finds finding feels feeling expresses expressed acknowledges acknowledged emphasizes "
    "describes described sees views including like";

/// "Do you still play?" and "No" as "You do not still play." Empty for any other shape.
std::string as_answered(const Line& line) {
  const std::vector<Term>& terms = line.reading.terms;
  if (!line.is_settled) return {};
  for (std::size_t i = 0; i + 2 < terms.size() && i < 3; ++i) {
    if (!is_auxiliary(terms[i].word.text) || terms[i + 1].word.text != "you") continue;
    const bool is_no = (terms.back().moods & mood::kNegated) != 0;
    std::string verb =
        is_among(terms[i].word.text, "can could") ? "will " : terms[i].word.text + ' ';
    if (verb == "do " && !is_no) verb.clear();
    std::string rest = line.text.substr(terms[i + 2].word.range.begin);
    std::ranges::replace(rest, '?', '.');
    return fmt("You {}{}{}", verb, is_no ? "not " : "", rest);
  }
  return {};
}

std::string retold(const Line& line, bool names_speaker) {
  if (const std::string answer = as_answered(line); !answer.empty() && !names_speaker)
    return in_third_person(answer, line.speaker, line.listener);
  std::string text = in_third_person(line.text, line.speaker, line.listener);
  if (!text.empty() && !std::string_view(".!?\"").contains(text.back())) text += '.';
  if (line.stance == Stance::question)
    return fmt("{} asked {}: {}", line.speaker, line.listener, text);
  if (is_command(line.text) && !line.is_assistant)
    return fmt("{} asked {}: {}", line.speaker, line.listener, text);
  if (line.stance == Stance::pasted) return fmt("{} pasted a text: {}", line.speaker, line.text);
  if (line.is_assistant || names_speaker || !text.contains(line.speaker))
    return fmt("{} said: {}", line.speaker, text);
  return text;
}

class PremiseChooser {
 public:
  PremiseChooser(const Evidence& evidence, const Matches& matches)
      : evidence_(evidence), matches_(matches) {
    for (const Clause& clause : evidence.claim.clauses) moods_ |= clause.moods;
  }

  std::vector<Premise> choose() && {
    constexpr std::size_t kMostLines = 4;
    const auto first = best_addition({});
    if (!first) return {};
    Choice choice{*first};
    add(choice);
    while (choice.size() < kMostLines) {
      const auto next = best_addition(choice);
      if (!next || gain(*next, choice) < 1) break;
      choice.insert(*next);
    }
    add(choice);
    for (const std::size_t i : Choice(choice)) {
      if (const auto reply = evidence_.lines[i].reply) choice.insert(*reply);
    }
    for (const std::size_t i : {*first - 1, *first + 1}) {
      if (i < evidence_.lines.size() && is_usable(evidence_.lines[i])) choice.insert(i);
    }
    add(choice);
    return std::move(premises_);
  }

 private:
  /// The model takes whatever it reads for true, so it sees only what the claim may draw on.
  [[nodiscard]] bool is_usable(const Line& line) const {
    if (line.stance == Stance::retracted || line.text.empty()) return false;
    if (line.stance == Stance::fiction || line.stance == Stance::pasted)
      return (moods_ & (mood::kFramed | mood::kAsked)) != 0;
    return !line.is_assistant || (line.reply && line.stance == Stance::question) ||
           std::ranges::contains(evidence_.claim.terms, "assist", &Term::meaning);
  }

  [[nodiscard]] bool is_in(std::size_t term, const Choice& choice) const {
    return std::ranges::any_of(matches_[term], [&](Place place) {
      return choice.contains(static_cast<std::size_t>(place.line - evidence_.lines.data()));
    });
  }

  /// A point for each word of the claim that the line adds, and less for who says it and how.
  [[nodiscard]] float gain(std::size_t number, const Choice& choice) const {
    const Line& line = evidence_.lines[number];
    const std::string speaker = meaning_of_name(line.speaker);
    float points = line.stance == Stance::statement ? .1F : 0;
    bool is_named = false;
    for (std::size_t i = 0; i < matches_.size(); ++i) {
      const Term& term = evidence_.claim.terms[i];
      is_named = is_named || term.meaning == speaker;
      if (!std::ranges::contains(evidence_.cast, term.meaning) && is_in(i, {number}))
        points += is_in(i, choice) ? .05F : 1;
    }
    return points + (is_named ? .3F : 0);
  }

  [[nodiscard]] std::optional<std::size_t> best_addition(const Choice& choice) const {
    std::optional<std::size_t> best;
    float most = -1;
    for (std::size_t i = 0; i < evidence_.lines.size(); ++i) {
      if (choice.contains(i) || !is_usable(evidence_.lines[i])) continue;
      if (const float points = gain(i, choice); points > most) {
        most = points;
        best = i;
      }
    }
    return best;
  }

  [[nodiscard]] bool is_tied(const Choice& choice) const {
    const auto has_word = [](const Parse& reading, std::string_view words) {
      return std::ranges::any_of(reading.terms,
                                 [&](const Term& term) { return is_among(term.word.text, words); });
    };
    return has_word(evidence_.claim, "and") || std::ranges::any_of(choice, [&](std::size_t i) {
             return i != *choice.begin() &&
                    has_word(evidence_.lines[i].reading,
                             "it its this that they them their he his she her there");
           });
  }

  void add(const Choice& choice) {
    const bool is_exchange =
        choice.size() == 2 && evidence_.lines[*choice.begin()].reply == *choice.rbegin();
    Premise premise{.is_wide = choice.size() > 1 && !is_exchange};
    for (const std::size_t i : choice) {
      const Line& line = evidence_.lines[i];
      if (!premise.text.empty()) premise.text += ' ';
      premise.text += retold(line, (moods_ & (mood::kAsked | mood::kReported)) != 0);
      if (!std::ranges::contains(premise.turns, line.turn)) premise.turns.push_back(line.turn);
      const auto reply = line.is_settled ? line.reply : std::nullopt;
      if (reply && !choice.contains(*reply)) premise.turns.push_back(evidence_.lines[*reply].turn);
    }
    premise.is_tied = premise.turns.size() == 1 && is_tied(choice);
    for (std::size_t i = 0; i < matches_.size(); ++i) {
      const Term& term = evidence_.claim.terms[i];
      if (!term.is_content || term.is_marker || is_of_cast(term, evidence_)) continue;
      if (is_in(i, choice)) {
        ++premise.shared;
      } else if (!is_among(term.word.text, kRetelling)) {
        ++premise.lacking;
      }
    }
    if (!std::ranges::contains(premises_, premise.text, &Premise::text))
      premises_.push_back(std::move(premise));
  }

  const Evidence& evidence_;
  const Matches& matches_;
  Moods moods_ = 0;
  std::vector<Premise> premises_;
};

}  // namespace

std::vector<Premise> premises_for(const Evidence& evidence, const Matches& matches) {
  return PremiseChooser(evidence, matches).choose();
}

}  // namespace keepstone
