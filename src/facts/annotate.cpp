#include "facts/annotate.h"

#include <algorithm>
#include <array>

#include "facts/bearing.h"
#include "facts/subjects.h"

namespace keepstone {
namespace {

constexpr std::string_view kForNow =
    "today/tonight|right now|at the moment|for now|this morning/afternoon/evening/week/weekend";

// A fact's rank is settled by what kind of thing it tells. Its particulars only order it among
// those of its kind.
constexpr int kLifeEvent = 88;
constexpr int kStanding = 68;
constexpr int kAchievement = 50;
/// Indexed by `Topic`.
constexpr std::array<int, kTopicNames.size()> kEveryday = {20, 50, 35, 38, 46, 38,
                                                           38, 38, 36, 30, 30};

bool tells_of_past(const TaggedText& words) {
  return std::ranges::any_of(words, [](const Tagged& word) {
    return (word.is(Speech::verb) || word.is("had was were")) && word.is_past();
  });
}

bool names_kin(const Annotation& annotation) {
  return std::ranges::any_of(annotation.edges,
                             [](const Edge& edge) { return edge.relation.starts_with("has "); });
}

/// "I have two daughters."
bool counts_household(const TaggedText& words) {
  for (int at = 0; at < words.size(); ++at) {
    int noun = words.match(at, "i/we have got|i/we have");
    if (noun < 0 || !(words[noun].is("a an") || words[noun].is(Speech::number))) continue;
    for (++noun; words[noun].is(Speech::adjective);) ++noun;
    if (words[noun].is_noun_for(Lexical::kin) || words[noun].is_noun_for(Lexical::animal))
      return true;
  }
  return false;
}

int rank_of(const TaggedText& words, const Annotation& annotation) {
  if (life_event_in(words)) return kLifeEvent;
  if (tells_of_trait(words) || tells_of_job(words) || tells_of_condition(words) ||
      names_kin(annotation) || counts_household(words))
    return kStanding;
  if (tells_of_achievement(words) || words.has("adoption/wedding/pregnancy/divorce/retirement|my "
                                               "favorite/favourite|my goal/dream/passion be"))
    return kAchievement;
  return kEveryday[std::to_underlying(annotation.topic)];
}

int salience_of(const TaggedText& words, const Annotation& annotation) {
  constexpr int kLongWinded = 25;
  int salience = rank_of(words, annotation);
  if (!annotation.mentions.empty()) salience += 5;
  if (!annotation.concepts.empty()) salience += 2;
  if (!annotation.edges.empty()) salience += 5;
  if (words.has(Lexical::pursuit)) salience += 3;
  if (words.has("you/your")) salience -= 6;
  // These lean on a picture, or on what was said before.
  if (words.has("it/they/them/this/these/those/too/also")) salience -= 4;
  // What has not happened says little.
  if (words.has("have/did not")) salience -= 6;
  if (words.size() > kLongWinded) salience -= 3;
  if (words.has("maybe/might/probably/considering|i think|thinking of/about")) salience -= 8;
  return std::clamp(salience, 0, 100);
}

}  // namespace

Annotation annotate(const Claim& fact, std::span<const std::string> known_names) {
  // Capitals and endings mean other things in other languages.
  if (!may_be_english(fact.text)) return {};
  std::vector<std::string> people(known_names.begin(), known_names.end());
  if (!fact.speaker.empty()) people.push_back(fact.speaker);
  const TaggedText words(fact.text, people);
  Annotation annotation{.mentions = mentions_in(words, people),
                        .edges = edges_in(words, fact.speaker),
                        .concepts = concepts_in(words)};
  const auto is_listed = [&](const std::string& end) {
    return end == fact.speaker || std::ranges::contains(annotation.mentions, end, &Mention::name) ||
           std::ranges::contains(annotation.concepts, end);
  };
  std::erase_if(annotation.edges,
                [&](const Edge& edge) { return !is_listed(edge.from) || !is_listed(edge.to); });
  annotation.topic = topic_of(words, fact, annotation);
  annotation.salience = salience_of(words, annotation);
  return annotation;
}

Importance likely_importance(const Claim& fact, const Annotation& annotation) {
  const TaggedText words(fact.text);
  if (tells_of_condition(words)) return Importance::important;
  if (tells_of_ailment(words)) return Importance::temporary;
  // What happened today stays true. How things are today does not.
  if (words.has(kForNow) && !tells_of_past(words) && !words.has(Lexical::milestone))
    return Importance::temporary;
  if (annotation.topic == Topic::identity || names_kin(annotation) ||
      (annotation.topic == Topic::work && (tells_of_job(words) || life_event_in(words))))
    return Importance::important;
  return Importance::normal;
}

}  // namespace keepstone
