#include "facts/annotate.h"

#include <algorithm>
#include <array>

#include "facts/subjects.h"

namespace keepstone {
namespace {

constexpr std::string_view kGoals =
    "my/our/'s goal/dream/plan/aim/ambition be|plan/plans/hope/want/wants/aim/intend/determined to|"
    "am/is/are/been planning/considering/saving|be thinking of|thinking about getting/starting|"
    "been meaning/wanting to|training for|dream of|would love to|am/is/are going to";
constexpr std::string_view kIdentity =
    "my name be|i live in|lives in|i be born|grow up in|i am from|years old|"
    "my birthday/hometown/pronouns/address be|am/is a/an "
    "vegan/vegetarian/transgender/immigrant/veteran|"
    "am/is vegan/vegetarian/married/single/divorced/gay/trans/retired|native language|moved to";
constexpr std::string_view kHabits =
    "every/each "
    "day/morning/evening/night/week/weekend/month/year/monday/tuesday/wednesday/thursday/"
    "friday/saturday/sunday/other|usually/regularly/daily/weekly/routine/habit/often|"
    "once/twice/times a day/week/month|on mondays/tuesdays/wednesdays/thursdays/fridays/saturdays/"
    "sundays/weekends/weekdays";
constexpr std::string_view kWorking =
    "work at/as/for|at work|we use/deploy/run|we decide to use|study at|my/our "
    "store/shop/studio/boss/manager";
constexpr std::string_view kOwning =
    "i/we own/drive|owns|bought/purchased|i/we have/got a/an|my/our "
    "new/car/house/flat/apartment/bike/"
    "laptop/phone/savings/collection";
constexpr std::string_view kForNow =
    "today/tonight|right now|at the moment|for now|this morning/afternoon/evening/week/weekend";

/// Indexed by `Topic`.
constexpr std::array<int, kTopicNames.size()> kSalience = {25, 65, 45, 50, 55, 40,
                                                           45, 40, 40, 40, 30};

bool has_noun_for(const TaggedText& words, Lexical meaning) {
  return std::ranges::any_of(words, [&](const Tagged& word) { return word.is_noun_for(meaning); });
}

bool tells_of_ailment(const TaggedText& words) {
  return words.has("have/got/catch a cold|sore|be/feel sick/unwell") ||
         std::ranges::any_of(words, [](const Tagged& word) {
           return word.means(Lexical::ailment) && !word.is("cold sick");
         });
}

bool tells_of_liking(const TaggedText& words) {
  return std::ranges::any_of(words, [](const Tagged& word) {
    if (!word.means(Lexical::liking) || word.is(Speech::preposition)) return false;
    return word.is(Speech::verb) ? !word.is_past() : !word.is_form_of("love like");
  });
}

bool tells_of_past(const TaggedText& words) {
  return std::ranges::any_of(words, [](const Tagged& word) {
    return (word.is(Speech::verb) || word.is("had was were")) && word.is_past();
  });
}

bool tells_of_job(const TaggedText& words) {
  for (int at = 0; at < words.size(); ++at) {
    if (!words[at].is_noun_for(Lexical::job)) continue;
    int first = at;
    while (words[first - 1].is_modifier()) --first;
    if (words[first - 1].is("a an") && words[words.before(first - 1)].is_form_of("be as become"))
      return true;
  }
  return words.has("work at/as/for|new job|my job/employer");
}

/// Whether the sentence opens with somebody close: "My sister plays the cello."
bool is_about_another(const TaggedText& words, const Claim& fact, const Annotation& annotation) {
  int at = words[1].is(Speech::genitive) ? 2 : 0;
  if (at == 0 && words[0].is(Speech::name)) {
    return words.written(0) != fact.speaker && !annotation.mentions.empty() &&
           annotation.mentions.front().sort == EntitySort::person;
  }
  if (words[0].is("my our")) at = 1;
  if (at == 0) return false;
  while (words[at].is(Speech::adjective)) ++at;
  return words[at].is_noun_for(Lexical::kin) && words.match(at + 1, "and i") < 0;
}

Topic topic_of(const TaggedText& words, const Claim& fact, const Annotation& annotation) {
  const bool has_dose = std::ranges::any_of(words, [](const Tagged& word) {
    return word.is(Speech::number) && word.text.ends_with("mg");
  });
  if (words.has(Lexical::health) || tells_of_ailment(words) || has_dose ||
      words.has("break/hurt/twisted my arm/leg/wrist/back/foot/hip/shoulder"))
    return Topic::health;
  if (is_about_another(words, fact, annotation)) return Topic::people;
  if (words.has(kGoals)) return Topic::goal;
  if (words.has(kIdentity) ||
      (words.size() == 3 && words[1].is("am") && words[2].is(Speech::number)))
    return Topic::identity;
  if (tells_of_job(words)) return Topic::work;
  if (words.has(kHabits)) return Topic::habit;
  if (tells_of_liking(words)) return Topic::preference;
  if (has_noun_for(words, Lexical::work) || words.has(kWorking)) return Topic::work;
  const bool is_past = tells_of_past(words);
  if (has_noun_for(words, Lexical::animal) && (!is_past || words.has("adopt/rescue/named/called")))
    return Topic::belonging;
  if (has_noun_for(words, Lexical::kin) && !is_past) return Topic::people;
  if (words.has(kOwning) && (!is_past || words.has("bought/purchased/got")))
    return Topic::belonging;
  if (words.has(Lexical::feeling) || words.has("i feel|me feel|be feeling")) return Topic::feeling;
  if (words.has("i/we will|next week/month/year/summer")) return Topic::goal;
  if (is_past) return Topic::event;
  return words.has(Lexical::pursuit) ? Topic::habit : Topic::other;
}

int salience_of(const TaggedText& words, const Annotation& annotation) {
  const auto up_to = [](std::size_t most, std::size_t count) {
    return static_cast<int>(std::min(most, count));
  };
  int salience = kSalience[std::to_underlying(annotation.topic)];
  salience += 6 * up_to(2, annotation.mentions.size());
  salience += 3 * up_to(2, annotation.concepts.size());
  if (!annotation.edges.empty()) salience += 12;
  if (words.has(Lexical::milestone) || words.has("passed away|lose my job")) salience += 15;
  if (words.has(Lexical::time) || words.has("ago")) salience += 5;
  if (annotation.mentions.empty() && annotation.concepts.empty()) salience -= 15;
  if (words.has("you/your")) salience -= 10;
  if (words.has("it/they/them")) salience -= 5;
  if (words.has("maybe/might/probably/considering|i think|thinking of/about")) salience -= 10;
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
  if (words.has("allergic/allergy/intolerant/asthma/diabetes/diabetic/epilepsy/coeliac/celiac/"
                "insulin/diagnose/diagnosed/pregnant/chronic"))
    return Importance::important;
  if (tells_of_ailment(words)) return Importance::temporary;
  // What happened today stays true. How things are today does not.
  if (words.has(kForNow) && !tells_of_past(words) && !words.has(Lexical::milestone))
    return Importance::temporary;
  const bool is_kinship = std::ranges::any_of(
      annotation.edges, [](const Edge& edge) { return edge.relation.starts_with("has "); });
  if (annotation.topic == Topic::identity || is_kinship ||
      (annotation.topic == Topic::work && tells_of_job(words)))
    return Importance::important;
  return Importance::normal;
}

}  // namespace keepstone
