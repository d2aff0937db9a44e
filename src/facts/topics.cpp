// Topics, of facts/bearing.h.

#include <algorithm>

#include "facts/bearing.h"

namespace keepstone {
namespace {

constexpr std::string_view kGoals =
    "my/our/'s goal/dream/plan/aim/ambition be|is my goal/dream/ambition|is my * * goal|"
    "plan/plans/hope/want/wants/aim/intend/determined to|"
    "am/is/are/been planning/considering/saving|be thinking of|thinking about getting/starting|"
    "been meaning/wanting to|training for|dream of|am/is/are going to|hoping to|"
    "have always wanted to|next week/month/year/summer|one day i/we will";
constexpr std::string_view kHabits =
    "every/each day/morning/evening/night/week/weekend/month/year/monday/tuesday/wednesday/"
    "thursday/friday/saturday/sunday|every "
    "other|usually/regularly/daily/weekly/routine/habit/often|"
    "once/twice/times a day/week/month|on mondays/tuesdays/wednesdays/thursdays/fridays/saturdays/"
    "sundays/weekends/weekdays|in the mornings/evenings";
constexpr std::string_view kLiking =
    "am/is/are into/passionate/interested/obsessed/keen|am/is/are hooked on|my passion/go-to|"
    "become interested|have always loved/liked/enjoyed|never liked/enjoyed|be a * fan|be a fan";
constexpr std::string_view kWorking =
    "work at/as/for/on/with|at work|we use/deploy/run|we decide to use|study at|"
    "my/our store/shop/studio/boss/manager|run/lead/manage the/a * team";
constexpr std::string_view kOwning =
    "i/we own/drive|owns|bought/purchased|have/got a/an/my new|"
    "my/our new/car/house/flat/apartment/bike/laptop/phone/savings/collection";
/// One has these, or buys them, without owning anything.
constexpr std::string_view kOccasions =
    "meeting appointment party trip ticket flight session class lesson interview exam game match "
    "dinner lunch picnic turnout call show concert event";

bool has_noun_for(const TaggedText& words, Lexical meaning) {
  return std::ranges::any_of(words, [&](const Tagged& word) { return word.is_noun_for(meaning); });
}

/// The last verb of those that follow "I" or "we", or else of the first that there are.
int main_verb(const TaggedText& words) {
  const auto is_verbal = [&](int at) {
    return words[at].is(Speech::verb) || words[at].is(Speech::auxiliary);
  };
  int at = 0;
  // "Fingers crossed, I will".
  if (words[2].after == ',' && !words[0].is("i we my our")) at = 2;
  while (at < words.size() && !words[at].is("i we") &&
         (!is_verbal(at) || words[at].text.ends_with("ing")))
    ++at;
  int verb = -1;
  for (at += words[at].is("i we") ? 1 : 0; is_verbal(at) || words[at].is(Speech::adverb); ++at) {
    if (!is_verbal(at)) continue;
    verb = at;
    if (words[at].is(Speech::verb)) break;
  }
  return verb;
}

/// "I went" and "I was surfing" are. "I am inspired" and "I have been reading" are not.
bool is_over(const TaggedText& words, int verb) {
  const Tagged& helper = words[words.before(verb)];
  if (helper.is("was were did had")) return true;
  if (helper.is("am is are been") || words[verb].is("been")) return false;
  return words[verb].is_past() && !(words[verb].is("got") && helper.is("have has"));
}

bool tells_of_health(const TaggedText& words) {
  if (tells_of_ailment(words) ||
      words.has("break/hurt/twisted my arm/leg/wrist/back/foot/hip/shoulder|got hurt"))
    return true;
  // Health may be somebody's field.
  if (words.has("career/job/counseling/counselling/awareness") || tells_of_job(words))
    return tells_of_condition(words);
  for (int at = 0; at < words.size(); ++at) {
    const Tagged& word = words[at];
    if (word.is(Speech::number) && word.text.ends_with("mg")) return true;
    if (word.means(Lexical::health) && !words[at - 1].is("like")) return true;
  }
  return false;
}

bool tells_of_liking(const TaggedText& words, int verb) {
  if (words[verb].means(Lexical::liking)) return !words[words.before(verb)].is("would");
  return words.has(kLiking) || words.has("favorite/favourite/fave|i enjoy/love/prefer/hate") ||
         words.has("started to enjoy/like/love");
}

bool tells_of_owning(const TaggedText& words, int verb, const Annotation& annotation) {
  if (std::ranges::any_of(words, [](const Tagged& word) {
        return word.is(kOccasions) || word.is_form_of(kOccasions);
      }))
    return false;
  if (words.has(kOwning)) return !is_over(words, verb) || words[verb].is("bought purchased got");
  const bool has = words[verb].is("have has got") && !is_over(words, verb);
  if (has_noun_for(words, Lexical::animal)) return has || words.match(0, "my/our * be") >= 0;
  return has && words[verb + 1].is("a an") && !annotation.concepts.empty();
}

/// Whether the sentence opens with somebody close: "My sister plays the cello."
bool is_about_another(const TaggedText& words, const Claim& fact, const Annotation& annotation) {
  int at = words[1].is(Speech::genitive) ? 2 : 0;
  if (at == 0 && words[0].is(Speech::name)) {
    return words.written(0) != fact.speaker && !annotation.mentions.empty() &&
           words.match(1, "and i") < 0 &&
           (annotation.mentions.front().sort == EntitySort::person || words.has("he/she"));
  }
  if (words[0].is("my our")) at = 1;
  if (at == 0) return false;
  while (words[at].is(Speech::adjective)) ++at;
  return words[at].is_noun_for(Lexical::kin) && words.match(at + 1, "and i") < 0;
}

/// Where a comment on the main clause starts: at a dash, a new sentence, or "and it was".
int end_of_main_clause(const TaggedText& words) {
  for (int at = std::max(main_verb(words) + 2, 3); at < words.size(); ++at) {
    if (std::string_view("._;").contains(words[at].after) ||
        words.match(at, "and/but/so it/i/we/that/they/my|because/which") >= 0 ||
        (words[at].after == ',' && words[at].is("it but so")))
      return at;
  }
  return words.size();
}

Topic topic_by_words(const TaggedText& words, const Annotation& annotation) {
  const int verb = main_verb(words);
  const bool is_past = is_over(words, verb);
  if (tells_of_health(words)) return Topic::health;
  if (!is_past && words.has(kGoals)) return Topic::goal;
  if (tells_of_trait(words)) return Topic::identity;
  if (tells_of_job(words)) return Topic::work;
  if (!is_past && words.has(kHabits)) return Topic::habit;
  if (is_past ? words.has("have always loved/liked/enjoyed|never liked/enjoyed|become interested")
              : tells_of_liking(words, verb))
    return Topic::preference;
  if (words[verb].is_form_of("feel")) return Topic::feeling;
  if (has_noun_for(words, Lexical::work) || words.has(kWorking)) return Topic::work;
  const bool has_kin = has_noun_for(words, Lexical::kin);
  if (!has_kin && tells_of_owning(words, verb, annotation)) return Topic::belonging;
  const bool is_felt = words[verb].is("am is are was were be been") ||
                       words[verb].means(Lexical::feeling) || words.has("make me");
  if (is_felt && words.has(Lexical::feeling)) return Topic::feeling;
  if (is_past) return Topic::event;
  if (words.has("i/we will") && !words.has("will remember/forget")) return Topic::goal;
  // "I have been painting" goes on. "I am reading a novel" will be over soon.
  const bool is_passing =
      words[words.before(verb)].is("am are") && words[verb + 1].is(Speech::determiner);
  const bool is_pursued = words[0].means(Lexical::pursuit) ||
                          words[verb].is_form_of("play practice practise") ||
                          (words[words.before(verb)].is("i we been am") &&
                           std::ranges::any_of(annotation.concepts, [](const std::string& noun) {
                             return classes_of(noun).has(Lexical::pursuit);
                           }));
  if (is_pursued && !is_passing) return Topic::habit;
  if (has_kin) return Topic::people;
  // The simple present, with little else: "I snore", "I don't eat meat".
  if (words.size() <= 5 && words[verb].is(Speech::verb) &&
      words.match(0, "i do not|i never|i") == verb)
    return Topic::habit;
  return tells_of_achievement(words) ? Topic::event : Topic::other;
}

}  // namespace

Topic topic_of(const TaggedText& words, const Claim& fact, const Annotation& annotation) {
  const std::optional<Topic> event = life_event_in(words);
  if (event == Topic::event || event == Topic::health) return *event;
  if (tells_of_condition(words)) return Topic::health;
  if (is_about_another(words, fact, annotation))
    return tells_of_health(words) ? Topic::health : Topic::people;
  if (event) return *event;
  if (const int end = end_of_main_clause(words); end < words.size()) {
    const TaggedText clause(std::string_view(fact.text).substr(0, words[end].range.begin));
    const Topic topic = topic_by_words(clause, annotation);
    if (topic != Topic::other) return topic;
  }
  return topic_by_words(words, annotation);
}

}  // namespace keepstone
