// `match_terms` and `object_to_details` of gate/objections.h.

#include <algorithm>
#include <functional>

#include "gate/meanings.h"
#include "gate/objections.h"
#include "gate/vocabulary.h"

namespace keepstone {
namespace {

std::vector<Place> places_where(const Evidence& evidence,
                                const std::function<bool(const Term&)>& is_wanted) {
  std::vector<Place> places;
  for (const Line& line : evidence.lines) {
    for (std::size_t i = 0; i < line.reading.terms.size(); ++i) {
      if (is_wanted(line.reading.terms[i])) places.push_back({&line, i});
    }
  }
  return places;
}

bool source_has(const Evidence& evidence, std::string_view words) {
  return !places_where(evidence, [&](const Term& term) {
            return is_among(term.word.text, words);
          }).empty();
}

bool claim_has(const Evidence& evidence, std::string_view meaning) {
  return std::ranges::contains(evidence.claim.terms, meaning, &Term::meaning);
}

/// "Rob" for "Robert", "Italian" for "Italy".
bool are_forms_of_name(const Term& a, const Term& b) {
  if (!a.word.is_name || !b.word.is_name) return false;
  const std::string& x = a.word.text;
  const std::string& y = b.word.text;
  const auto is_people = [](const std::string& people, const std::string& place) {
    return (people.ends_with("ian") || people.ends_with("ese") || people.ends_with("ish")) &&
           people.substr(0, 3) == place.substr(0, 3);
  };
  return is_people(x, y) || is_people(y, x) ||
         (x.size() > 2 && y.size() > x.size() + 2 && y.starts_with(x));
}

/// How many of the claim's other words stand in the same phrase as `place`.
int company_of(Place place, std::size_t own, const Evidence& evidence, const Matches& matches) {
  const std::vector<Term>& terms = evidence.claim.terms;
  int company = 0;
  for (std::size_t i = 0; i < matches.size(); ++i) {
    if (i == own || terms[i].phrase != terms[own].phrase || is_of_cast(terms[i], evidence))
      continue;
    const auto is_beside = [&](Place other) {
      return other.line == place.line && other.term().phrase == place.term().phrase;
    };
    // A number belongs above all to the words that follow it: "80 cm wide".
    const bool is_measure =
        i > own && i <= own + 2 && terms[own].is_value && terms[own + 1].is_content;
    if (std::ranges::any_of(matches[i], is_beside)) company += is_measure ? 3 : 1;
  }
  return company;
}

/// A rival of term `own` that goes with the rest of the claim better than it does itself: in "my
/// cat is Miso and my dog is Rex", Rex is no cat.
const Line* better_rival(std::size_t own, std::span<const Place> rivals, const Evidence& evidence,
                         const Matches& matches) {
  int best = 0;
  for (const Place place : matches[own]) {
    const int company = company_of(place, own, evidence, matches);
    const auto in_phrase = [&](const Term& term) {
      return term.phrase == place.term().phrase && term.is_content && !term.is_value &&
             !term.word.is_name;
    };
    // A bare member of a list, or a bare answer, shares the words before it.
    if (std::ranges::none_of(place.line->reading.terms, in_phrase)) return nullptr;
    // "40 euros for the ticket and 15 for parking" leaves out what it would repeat.
    if (company > 0 && place.term().is_value &&
        place.line->reading.text_at(place.index - 1) == "and" &&
        is_function_word(place.line->reading.text_at(place.index + 1)))
      return nullptr;
    best = std::max(best, company);
  }
  for (const Place rival : rivals) {
    const bool is_near =
        matches[own].empty() || std::ranges::any_of(matches[own], [&](Place place) {
          return place.line->turn == rival.line->turn;
        });
    if (is_near && !claim_has(evidence, rival.term().meaning) &&
        company_of(rival, own, evidence, matches) > best)
      return rival.line;
  }
  return nullptr;
}

bool is_implied(const Value& value, const Evidence& evidence) {
  if (value.text == "1") return source_has(evidence, "a an one once single only");
  if (value.text == "2" && source_has(evidence, "couple both pair twins")) return true;
  if (value.text == "today") return source_has(evidence, "tonight morning afternoon evening");
  if (value.text == "tonight") return source_has(evidence, "today evening");
  if (value.text == "yesterday") return source_has(evidence, "night");
  const auto hour = parse_integer(value.text).value_or(0);
  return hour > 0 && hour < 24 &&
         !places_where(
              evidence, [&](const Term& term) { return term.word.text == fmt("{}:00", hour + 12); })
              .empty();
}

std::optional<Objection> check_values(const Evidence& evidence, const Matches& matches) {
  for (const Value& value : evidence.claim.values) {
    std::vector<Place> rivals;
    bool is_there = false;
    for (const Line& line : evidence.lines) {
      for (const Value& other : line.reading.values) {
        is_there = is_there || other == value;
        if (other.kind == value.kind && !std::ranges::contains(evidence.claim.values, other))
          rivals.push_back({&line, other.first});
      }
    }
    if (!is_there && is_implied(value, evidence)) continue;
    const Line* rival = better_rival(value.first, rivals, evidence, matches);
    if (rival != nullptr && (!is_there || !matches[value.first].empty()))
      return Objection{Verdict::contradicted, "The source gives another number or date.", .08F,
                       rival};
    if (!is_there)
      return Objection{Verdict::unsupported, "A number or date is not in the source.", .1F};
  }
  return std::nullopt;
}

std::optional<Objection> check_names(const Evidence& evidence, const Matches& matches) {
  const std::vector<Place> names =
      places_where(evidence, [](const Term& term) { return term.word.is_name; });
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const Term& term = evidence.claim.terms[i];
    if (!term.word.is_name || term.is_value || is_of_cast(term, evidence)) continue;
    if (matches[i].empty())
      return Objection{Verdict::unsupported, "A name is not in the source.", .05F};
    if (const Line* rival = better_rival(i, names, evidence, matches))
      return Objection{Verdict::unsupported, "The source says that of another name.", .2F, rival};
  }
  return std::nullopt;
}

std::optional<Objection> check_rivals(const Evidence& evidence, const Matches& matches) {
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const Term& term = evidence.claim.terms[i];
    if (!term.is_content || !matches[i].empty() || term.word.is_name || term.is_value ||
        (term.moods & mood::kNegated) != 0)
      continue;
    const std::vector<Place> rivals = places_where(evidence, [&](const Term& other) {
      return are_rivals(term.meaning, other.meaning) && (other.moods & mood::kNegated) == 0;
    });
    if (const Line* rival = better_rival(i, rivals, evidence, matches))
      return Objection{
          is_common_verb(term.word.text) ? Verdict::unsupported : Verdict::contradicted,
          "The source has another word in that place.", .1F, rival};
  }
  return std::nullopt;
}

/// The small word before a term, past any article.
std::string_view lead_of(const Parse& reading, std::size_t i) {
  while (is_among(reading.text_at(i - 1), "the a an my her his than")) --i;
  return reading.text_at(i - 1);
}

bool are_opposed(std::string_view a, std::string_view b) {
  constexpr auto kPairs = std::to_array<std::string_view>(
      {"from to", "before after", "over under", "more less", "above below", "since until",
       "least most", "last next", "early late"});
  return a != b && std::ranges::any_of(
                       kPairs, [&](auto pair) { return is_among(a, pair) && is_among(b, pair); });
}

std::optional<Objection> check_directions(const Evidence& evidence, const Matches& matches) {
  for (std::size_t i = 0; i < matches.size(); ++i) {
    const Term& term = evidence.claim.terms[i];
    const std::string_view lead = lead_of(evidence.claim, i);
    if (is_among(lead, "from to") && !term.word.is_name && !term.is_value) continue;
    const auto is_opposed = [&](Place place) {
      const std::string_view half = evidence.claim.text_at(i + 1);
      const std::string_view other = place.line->reading.text_at(place.index + 1);
      const Parse& said = place.line->reading;
      return are_opposed(lead, lead_of(said, place.index)) ||
             (lead == "every" && said.text_at(place.index - 1) == "other") ||
             (lead == "last" && other == "before" && said.text_at(place.index + 2) == "last") ||
             (term.is_value && is_among(half, "am a pm p") && is_among(other, "am pm") &&
              half.front() != other.front());
    };
    if (!matches[i].empty() && !is_of_cast(term, evidence) &&
        std::ranges::all_of(matches[i], is_opposed)) {
      return Objection{Verdict::contradicted, "The source has it the other way round.", .1F,
                       matches[i].front().line};
    }
  }
  return std::nullopt;
}

/// To have surfed is not to be a surfer.
bool makes_habit_of_deed(const Term& term, const Evidence& evidence) {
  const std::string& noun = term.word.text;
  if (noun.size() < 6 || !noun.ends_with("er") ||
      (term.moods & (mood::kPast | mood::kEnded)) != 0 || term.is_given ||
      source_has(evidence, noun))
    return false;
  const std::string verb = stem_of(noun.substr(0, noun.size() - 2) + "ing");
  const auto uses =
      places_where(evidence, [&](const Term& other) { return other.word.stem == verb; });
  return !uses.empty() && std::ranges::all_of(uses, [](Place use) {
    return is_past_form(use.term().word.text) || (use.term().moods & mood::kPast) != 0;
  });
}

bool has_rate(const Term& term, const Evidence& evidence) {
  return std::ranges::any_of(
      places_where(evidence, [&](const Term& other) { return other.meaning == term.meaning; }),
      [](Place use) {
        return use.line->reading.text_at(use.index - 1) == "a" &&
               !is_preposition(use.line->reading.text_at(use.index - 2)) &&
               !use.line->reading.values.empty();
      });
}

std::optional<Objection> check_strength(const Evidence& evidence, const Matches& /*matches*/) {
  for (const Term& term : evidence.claim.terms) {
    const std::string_view enough = words_as_strong_as(term.word.text);
    // "Daily" may stand for "a day".
    const bool is_rate = is_among(term.word.text, "daily weekly") && has_rate(term, evidence);
    if (!enough.empty() && !source_has(evidence, enough) && !is_rate)
      return Objection{Verdict::unsupported, "The claim is stronger than the source.", .15F};
    if (makes_habit_of_deed(term, evidence))
      return Objection{Verdict::unsupported, "The claim is stronger than the source.", .15F};
    if (term.word.text == "because" &&
        !source_has(evidence,
                    "because cause cos coz cuz so since as due why thanks reason therefore"))
      return Objection{Verdict::unsupported, "The source gives no such cause.", .3F};
  }
  return std::nullopt;
}

}  // namespace

bool is_of_cast(const Term& term, const Evidence& evidence) {
  if (std::ranges::contains(evidence.cast, term.meaning)) return true;
  return term.word.is_name && std::ranges::any_of(evidence.lines, [&](const Line& line) {
           return line.speaker.contains(' ') &&
                  is_among(term.word.text, fold_accents(line.speaker));
         });
}

Matches match_terms(const Evidence& evidence) {
  Matches matches;
  for (const Term& term : evidence.claim.terms) {
    matches.push_back(places_where(evidence, [&](const Term& other) {
      if (!term.is_content || (!other.is_content && !term.word.is_name)) return false;
      if (term.word.is_name && other.word.is_name)
        return term.meaning == other.meaning || are_forms_of_name(term, other);
      return term.meaning == other.meaning ||
             (!term.is_value && are_alike(term.meaning, other.meaning));
    }));
    // The checks compare uses in pairs.
    constexpr std::size_t kMostUses = 100;
    if (matches.back().size() > kMostUses) matches.back().resize(kMostUses);
  }
  return matches;
}

std::optional<Objection> object_to_details(const Evidence& evidence, const Matches& matches) {
  for (const auto check :
       {check_values, check_names, check_rivals, check_directions, check_strength}) {
    if (auto objection = check(evidence, matches)) return objection;
  }
  return std::nullopt;
}

}  // namespace keepstone
