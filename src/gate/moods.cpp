// `mark_moods` of gate/reading.h.

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text_map.h"
#include "gate/reading.h"
#include "gate/vocabulary.h"

namespace keepstone {
namespace {

using namespace mood;

/// Words that give moods to the rest of their clause: if `before` is not empty, only before one of
/// those words.
struct Marker {
  Moods moods = 0;
  std::string_view words;
  std::string_view before;
};

constexpr auto kMarkers = std::to_array<Marker>({
    {kEnded, "used", "to"},
    {kEnded, "gave given", "up it"},
    {kEnded, "quit quits stopped former formerly previously ex retired ceased"},
    {kNegated, "fail failed forgot forget forgotten refuse refuses refused declined unable yet",
     "to"},
    {kNegated, "deny denies denied"},
    {kNegated, "decided", "against"},
    {kNegated, "instead", "of"},
    {kNegated, "rather", "than"},
    {kNegated, "except"},
    {kPlanned, "will shall must should"},
    {kPlanned, "going about supposed have has decided agreed agrees promised promises offered due",
     "to"},
    {kPlanned | kWilling, "need needs plan plans planning planned intend intends scheduled",
     "to on"},
    {kPlanned | kWilling, "determined eager keen preparing", "to not"},
    {kPlanned | kWilling, "forward", "to"},
    {kPlanned, "booked reserved"},
    {kPlanned, "ticket tickets", "for to"},
    {kWilling, "prefer prefers need needs interested seeks plans planning planned"},
    {kDesired,
     "want wants wanted wish wishes wished hope hopes hoped hoping hopefully would "
     "considering considered considers aspires goal ambition tempted someday"},
    {kDesired, "try tries trying aim aims aiming meaning meant", "to for"},
    {kPlanned, "saving applied applying interviewing interviewed waiting", "to for at"},
    {kHedged | kReported, "thinks believes reckons"},
    {kDesired, "looking searching hunting seeking", "for a an"},
    {kDesired, "think thinks thinking thought dream dreams dreaming", "of about"},
    {kHedged,
     "might may maybe perhaps probably possibly likely unsure suspect suspects seems "
     "guess doubt doubts wonder wonders wondering wondered whether"},
    {kHedged, "could", "be have"},
    {kHedged, "think thought believe believed reckon assumed"},
    {kHedged, "worried worries afraid fears", "that i she he it they"},
    {kReported,
     "say says said tell tells told claim claims claimed hear heard according apparently "
     "allegedly supposedly reportedly rumour rumor insists mentioned mentions swears swore"},
    {kReported, "read", "that somewhere online"},
    {kReported, "word", "is has"},
    {kHedged | kReported, "assume assumes"},
    {kAsked,
     "ask asks asked asking request requests requested inquired enquired suggest suggests "
     "suggested recommend recommends recommended advise advises advised proposed invited "
     "invites urged offers"},
    {kUnreal | kFramed, "pretend pretends pretended pretending imagine imagines imagined joked"},
    {kUnreal | kFramed, "dreamt dreamed dream", "that i she he"},
});

const Marker* marker_at(const Parse& reading, std::size_t i) {
  static const auto markers = [] {
    TextMap<std::vector<const Marker*>> by_word;
    for (const Marker& marker : kMarkers) {
      for (const auto word : std::views::split(marker.words, ' '))
        by_word[std::string(std::string_view(word))].push_back(&marker);
    }
    return by_word;
  }();
  const Term& term = reading.terms[i];
  const auto found = markers.find(term.word.text);
  if (found == markers.end() || term.is_value || term.word.is_name) return nullptr;
  const std::string_view before = reading.text_at(i - 1);
  if (term.word.text == "used" && base_form(before) == "be") return nullptr;
  if (term.word.text == "said" && is_among(reading.text_at(i + 1), "something hi hello goodbye"))
    return nullptr;
  if (is_among(before, "a an the") && !is_among(term.word.text, "former retired dream ex goal"))
    return nullptr;
  for (const Marker* marker : found->second) {
    if (marker->before.empty() || is_among(reading.text_at(i + 1), marker->before)) return marker;
  }
  return nullptr;
}

bool negates(const Parse& reading, std::size_t i) {
  const std::string_view word = reading.text_at(i);
  const std::string_view next = reading.text_at(i + 1);
  if (is_among(word, "almost nearly")) return is_past_form(next) && next != "finished";
  if (!is_negation(word) || (word == "not" && is_among(next, "only wait believe"))) return false;
  return word != "no" || (i + 1 < reading.terms.size() && reading.terms[i + 1].word.after == 0 &&
                          (reading.terms[i + 1].is_content || is_among(next, "longer one more")));
}

/// What holds for the whole clause, wherever the word that says so stands.
Moods moods_of_whole(const Parse& reading, const Clause& clause) {
  Moods moods = 0;
  std::size_t verb = clause.predicate;
  while (is_adverb(reading.text_at(verb))) ++verb;
  std::size_t second = verb + 1;
  while (is_adverb(reading.text_at(second))) ++second;
  if (is_past_form(reading.text_at(verb)) && reading.text_at(verb) != "been") moods |= kPast;
  if (is_among(reading.text_at(verb), "am is are") && reading.text_at(second).ends_with("ing"))
    moods |= kOngoing;
  // "I have an exam tomorrow" is so already.
  const bool is_state = moods == 0 && is_among(reading.text_at(verb), "is are have has");
  for (std::size_t i = clause.begin; i < clause.end; ++i) {
    const std::string_view word = reading.text_at(i);
    const bool is_ahead = is_among(word, "tomorrow soon") ||
                          (word == "next" && !is_among(reading.text_at(i + 1), "to door"));
    if (is_ahead && (moods & kPast) == 0 && !is_state) moods |= kPlanned;
    if (word == "anymore" || (word == "longer" && reading.text_at(i - 1) == "no")) moods |= kEnded;
    if (is_among(word,
                 "story novel poem fiction fictional character role roleplay email letter "
                 "message text pasted article hypothetical translate translation"))
      moods |= kFramed;
  }
  return moods;
}

bool opens_condition(const Parse& reading, std::size_t i) {
  return is_among(reading.text_at(i), "if unless") &&
         !is_among(stem_of(reading.text_at(i - 1)), "ask wonder know see check even sure") &&
         !is_among(reading.text_at(i + 1), "possible needed necessary") &&
         !is_among(reading.text_at(i + 2), "helps matters");
}

/// A condition holds for its own clause and for the one that depends on it.
void mark_conditions(Parse& reading) {
  for (std::size_t i = 0; i + 1 < reading.terms.size(); ++i) {
    if (!opens_condition(reading, i)) continue;
    const std::size_t own = reading.terms[i + 1].clause;
    const bool leads = i < 2 || is_among(reading.text_at(i - 1), "and but so");
    const std::size_t begin = leads ? i : reading.clauses[reading.terms[i - 1].clause].begin;
    std::size_t end = reading.clauses[own].end;
    for (std::size_t next = own + 1; leads && next < reading.clauses.size(); ++next) {
      if (is_among(reading.text_at(end - 1), "but because") || next > own + 3) break;
      end = reading.clauses[next].end;
    }
    for (std::size_t k = begin; k < end; ++k) reading.terms[k].moods |= kConditional;
    i = end - 1;
  }
}

/// "I'm vegan, so what can I cook?" states its first clause.
bool is_aside(const Parse& reading, const Clause& clause) {
  if (clause.predicate == clause.begin || clause.subject.names.empty()) return false;
  if (is_among(reading.text_at(clause.begin), "you who")) return false;
  const std::string_view before = reading.text_at(clause.begin - 1);
  if (is_among(before, "because since as given")) return true;
  if (clause.begin == 0) return reading.clauses.size() > 1 || reading.terms.back().phrase > 1;
  return reading.terms[clause.begin].word.after != 0 || before == "but";
}

Moods moods_of_stance(Stance stance) {
  switch (stance) {
    case Stance::question:
    case Stance::request: return kAsked;
    case Stance::fiction:
    case Stance::pasted: return kUnreal;
    default: return 0;
  }
}

/// What a clause takes over from the one before, whose moods were `running` at its end.
Moods inherited(const Parse& reading, const Clause& clause, Moods running, std::size_t marker) {
  const std::string_view before = reading.text_at(clause.begin - 1);
  if (clause.predicate == clause.begin) {
    const std::string_view verb = reading.text_at(clause.begin);
    if (before == "or") return running;
    const bool is_bare = before == "and" && !is_past_form(verb) && !verb.ends_with('s') &&
                         !is_adverb(verb) && !is_auxiliary(verb);
    return is_bare ? static_cast<Moods>(running & ~(kNegated | kEnded)) : Moods{0};
  }
  constexpr std::size_t kReach = 3;
  const bool is_apart =
      is_among(before, "and but so because since although when while") ||
      (is_among(reading.text_at(clause.begin), "who which") && (running & kAsked) == 0);
  if (is_apart) return 0;
  const bool is_near = clause.begin - marker <= kReach;
  return static_cast<Moods>(running & (is_near ? ~kEnded : kAsked | kUnreal | kFramed));
}

void find_head(Parse& reading, Clause& clause) {
  for (std::size_t i = clause.predicate; i < clause.end; ++i) {
    const Term& term = reading.terms[i];
    clause.moods |= term.moods;
    if (clause.head || !term.is_content || term.is_marker || term.is_value) continue;
    if (term.word.text == "got" && is_among(reading.text_at(i - 1), "have has")) continue;
    clause.head = i;
    const std::string_view before =
        reading.text_at(is_adverb(reading.text_at(i - 1)) ? i - 2 : i - 1);
    clause.is_passive = is_past_form(term.word.text) && base_form(before) == "be";
  }
}

}  // namespace

void mark_moods(Parse& reading, Stance stance) {
  mark_conditions(reading);
  const bool has_condition =
      std::ranges::any_of(reading.terms, [](const Term& term) { return term.moods != 0; });
  Moods running = 0;
  std::size_t last_marker = 0;
  for (Clause& clause : reading.clauses) {
    running = inherited(reading, clause, running, last_marker);
    Moods whole = moods_of_whole(reading, clause) | moods_of_stance(stance);
    if (stance == Stance::supposition && !has_condition) whole |= kConditional;
    if (is_aside(reading, clause)) whole &= static_cast<Moods>(~kAsked);
    for (std::size_t i = clause.begin; i < clause.end; ++i) {
      Term& term = reading.terms[i];
      if (term.word.after == ',' && i > clause.predicate) running &= static_cast<Moods>(~kNegated);
      term.moods |= static_cast<Moods>(whole | running);
      if (negates(reading, i)) running ^= kNegated;
      if (is_among(term.word.text, "sold lost")) running |= kEnded;
      if (term.word.text == "getting" && is_past_form(reading.text_at(i + 1))) running |= kPlanned;
      if (is_among(term.word.text, "be become") && reading.text_at(i - 1) == "to" &&
          (running & (kEnded | kDesired)) == 0 && reading.text_at(i - 2).ends_with("ing"))
        running |= kPlanned;
      if (const Marker* marker = marker_at(reading, i)) {
        term.is_marker = true;
        running |= marker->moods;
        clause.moods |= marker->moods;
        last_marker = i;
      }
      if (term.word.text == "sure" && (running & kNegated) != 0) {
        running |= kHedged;
        last_marker = i;
      }
    }
    find_head(reading, clause);
  }
}

}  // namespace keepstone
