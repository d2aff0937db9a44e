// Life events and standing traits, of facts/bearing.h.

#include <algorithm>
#include <array>

#include "facts/bearing.h"

namespace keepstone {
namespace {

constexpr auto kLifeEvents = std::to_array<std::pair<std::string_view, Topic>>({
    {"passed away|gave birth|had a/our/my baby/son/daughter/miscarriage|funeral|"
     "got/getting married/engaged/divorced|i/we married/divorced/separated|proposed to me/her/him|"
     "broke/split up with|we broke/split up|move in together|came out as|"
     "be/become my girlfriend/boyfriend/wife/husband and|became a mother/father/parent/citizen|"
     "asked * to marry|asked * to be/become my girlfriend/boyfriend/wife/husband|"
     "bought a/our/my house/flat/apartment/home|bought a/our/my first/new "
     "house/flat/apartment/home|"
     "moved house/abroad|moved into a/our/my",
     Topic::event},
    {"was/been/got/am/is diagnosed|diagnosed with/me|had/underwent surgery/chemotherapy|had a "
     "stroke/transplant|had a heart attack|"
     "am/is pregnant|got into an accident|had/in a car accident/crash",
     Topic::health},
    {"lost/quit/left/got/landed/started/accepted/found/changed a/my/her/his job/internship|"
     "got/landed/started/accepted/found/have a/my new/first/dream job|changed jobs/careers|"
     "got/was/been promoted/fired/hired/sacked/laid|got a/the promotion|made redundant|"
     "resigned/graduated/founded|i retired|i have retired|got/was/been accepted to/into/for/at",
     Topic::work},
    {"relocated/emigrated", Topic::identity},
});

constexpr std::string_view kAchievements =
    "won/published/completed/joined/enrolled/launched/qualified/applied|signed up/with|took up|"
    "finished/released/made/ran my/our first|finished my|passed my/the|"
    "received/got/earned a/an/my award/medal/prize/scholarship/degree/diploma/licence/license|"
    "took/came first/second/third|started learning/studying/taking/volunteering|"
    "started a course|is/are finished";

constexpr std::string_view kTraits =
    "my name be|i/we live in|lives in|i be born|grow up in|i am * years old|"
    "my birthday/hometown/pronouns/address/nationality/religion be|native language|i speak|"
    "am/is a/an vegan/vegetarian/transgender/immigrant/veteran/widow/widower|an only child|"
    "am/is vegan/vegetarian/married/single/divorced/widowed/gay/trans/transgender/retired|"
    "i have been married|i am tall/bilingual|i am * cm/feet/foot tall";

/// Whether nothing earlier in its clause denies the word at `at`, or makes it a hope.
bool is_real(const TaggedText& words, int at) {
  for (; words[at].after == 0 && !words[at].is("but"); --at) {
    if (words[at - 1].is_form_of(
            "not never if unless wish hope almost nearly would could might maybe want dream"))
      return false;
  }
  return true;
}

bool has_happened(const TaggedText& words, std::string_view phrases) {
  if (!words.has(phrases)) return false;
  for (int at = 0; at < words.size(); ++at) {
    if (words.match(at, phrases) >= 0 && is_real(words, at)) return true;
  }
  return false;
}

/// The last noun of the phrase that starts at `at`.
const Tagged& head_from(const TaggedText& words, int at) {
  while (words[at + 1].after == 0 &&
         (words[at + 1].is_modifier() || words[at + 1].is("own online")) &&
         !words[at + 1].means(Lexical::time) && !words[at + 1].is("last called named"))
    ++at;
  return words[at];
}

bool is_dear(const Tagged& word) {
  return word.is_noun_for(Lexical::kin) || word.is_noun_for(Lexical::animal);
}

/// Verbs that tell of one only with the right subject or object: a battery may die too.
bool changes_household(const TaggedText& words, int at) {
  const Tagged& verb = words[at];
  const Tagged& subject = words[words.before(at)];
  const Tagged& object = head_from(words, at + 1);
  if (verb.is("died")) return is_dear(subject) || subject.is(Speech::name) || subject.is("he she");
  if (verb.is("lost")) return words[at + 1].is("my our") && is_dear(object);
  if (verb.is("adopted rescued")) return is_dear(object) || words[at + 1].is("him her");
  if (verb.is("born")) return is_dear(words[at - 2]) && !words.has("born in");
  return verb.is("got") && !subject.is("have has") && words[at + 1].is("a an another") &&
         object.is_noun_for(Lexical::animal);
}

/// "I am dyslexic", "I'm colour-blind". The words for passing states are common, and so are listed,
/// or else have telling endings.
bool is_bare_trait(const TaggedText& words) {
  const int at = words.match(0, "i am not|i am");
  if (at < 0 || at + 1 != words.size()) return false;
  const Tagged& word = words[at];
  if (word.is(Speech::number) || word.classes.has(Lexical::demonym)) return true;
  constexpr auto kMoodEndings = std::to_array<std::string_view>(
      {"ed", "ing", "al", "ous", "ful", "less", "ive", "ent", "ant", "ble", "y"});
  return word.is(Speech::adjective) && word.classes.is_empty() &&
         (word.text.contains('-') || std::ranges::none_of(kMoodEndings, [&](auto ending) {
            return word.text.ends_with(ending);
          }));
}

}  // namespace

std::optional<Topic> life_event_in(const TaggedText& words) {
  for (const auto& [phrases, topic] : kLifeEvents) {
    if (has_happened(words, phrases)) return topic;
  }
  for (int at = 0; at < words.size(); ++at) {
    if (changes_household(words, at) && is_real(words, at)) return Topic::event;
    if (words[at].is("started opened launched") && words[at + 1].is("a an my our") &&
        head_from(words, at + 1).is("business company shop store studio restaurant bakery") &&
        is_real(words, at))
      return Topic::work;
    const int next = words.match(at, "moved to/from");
    if (next >= 0 && is_real(words, at) && !words[next].classes.has(Lexical::tool) &&
        (words[next].is(Speech::name) ||
         head_from(words, next).is_form_of("city town country house flat apartment")))
      return Topic::identity;
  }
  return std::nullopt;
}

bool tells_of_achievement(const TaggedText& words) { return has_happened(words, kAchievements); }

bool tells_of_trait(const TaggedText& words) {
  return has_happened(words, kTraits) || is_bare_trait(words) ||
         words[words.match(0, "i am/come from")].is(Speech::name);
}

bool tells_of_job(const TaggedText& words) {
  for (int at = 0; at < words.size(); ++at) {
    if (!words[at].is_noun_for(Lexical::job)) continue;
    int first = at;
    while (words[first - 1].is_modifier()) --first;
    const int verb = words.before(first - 1);
    if (words[first - 1].is("a an") && words[verb].is_form_of("be as become") &&
        !words[words.before(verb)].is("it that there") && is_real(words, at))
      return true;
  }
  return has_happened(words,
                      "i/we work at/as/for|works at/as/for|be working at/as/for|my job/employer");
}

bool tells_of_ailment(const TaggedText& words) {
  return words.has("have/got/catch a cold|sore|be/feel sick/unwell") ||
         std::ranges::any_of(words, [](const Tagged& word) {
           return word.means(Lexical::ailment) && !word.is("cold sick");
         });
}

bool tells_of_condition(const TaggedText& words) {
  return words.has(
      "allergic/allergy/intolerant/asthma/diabetes/diabetic/epilepsy/coeliac/celiac/insulin/"
      "pregnant/chronic|diagnosed with");
}

}  // namespace keepstone
