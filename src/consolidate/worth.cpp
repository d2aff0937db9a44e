#include "consolidate/worth.h"

#include <algorithm>

#include "facts/bearing.h"
#include "facts/subjects.h"

namespace keepstone {
namespace {

constexpr std::string_view kAsking =
    "i be wondering/curious/asking|i have been wondering|be wondering|i wonder|"
    "i be looking for some|i be looking for a/an way/recipe/good|i be looking to get some|"
    "i would like/love to know/hear/learn/ask/see/explore/understand/get/discuss|"
    "i want to know/ask/understand/make/see/check|i need/want you/it/this|i need/want the * to|i "
    "need some/help/advice|"
    "i could use|can/could/would/do/will you|any tips/advice/ideas/suggestions/recommendations|"
    "i be not sure|not sure|i do not know/understand/see/think|i have a question|"
    "i be trying to figure/find/decide/understand|i be hoping you|i be open to|"
    "i be interested in learning/knowing/exploring/trying/hearing";

constexpr std::string_view kRemarks =
    "i bet/agree/appreciate/admire/guess/hope/see/understand/promise/suppose/mean/wish/know|"
    "i be glad/sure/sorry/impressed/here|i can/could imagine/see/tell/relate/understand|"
    "i have/had heard|i have no idea|i did not know/realize/realise|i have never thought|"
    "i like/love the idea/sound/suggestion/way|i like/love how/that|i can not wait|"
    "i think i will/would/might|i think that/it/the/this/we/they/there|i believe|"
    "i will check/try/keep/look/give/make/let/consider/take/start/be/do/have/see/use/think|"
    "i will definitely/probably/also|i might/may/should/must/could|i be excited/eager/ready to|"
    "i be looking forward|i have to say/admit|i * agree|i can not remember/recall|i can offer|"
    "i would love/like to check/try/read/join/come|i feel the same|"
    "we can/should/must/could/all/will|we need/have to|let|here be";

constexpr std::string_view kLeaving =
    "have/got/need to go/run/leave/dash|gotta go/run|have got to go/run|must/better go/run";

/// Trouble with a program is over by the next day.
constexpr std::string_view kTroubleshooting =
    "error/exception/traceback/bug/segfault/warning|following|"
    "this/above/below code/function/file/script/line/test/text/output/command";

/// So is a step in a piece of programming, unless it tells how things are always done.
constexpr std::string_view kCode =
    "branch commit pr diff patch test build function method variable struct file folder script "
    "button endpoint handler parser component query config module code command terminal log column";
constexpr std::string_view kStanding =
    "prefer/always/never/usually/convention/every|i/we use/like/hate/deploy/decide/keep|uses|"
    "pass/fail/take/have my/a/the * test|blood/driving test";

constexpr std::string_view kAdvice =
    "tip tips advice suggestions recommendations ideas information";

bool is_first_person(const Tagged& word) { return word.is("i me my mine myself we our"); }

/// Where the main clause starts: at its "I", unless a verb comes first.
int opening_of(const TaggedText& words) {
  for (int at = 0; at < words.size() && at < 6; ++at) {
    if (words[at].is("i we")) return at;
    if (words[at].is(Speech::verb) || words[at].is(Speech::auxiliary)) break;
  }
  return 0;
}

/// "Went to the dentist", "Just got back from Rome", "Been painting a lot", as in diaries.
bool has_dropped_subject(const TaggedText& words) {
  int at = 0;
  while (words[at].is(Speech::adverb) || words[at].means(Lexical::time) ||
         words[at].is("last this"))
    ++at;
  if (words[at].is("been")) return words[at + 1].text.ends_with("ing");
  if (words[at].is("had")) return words[at + 1].is("a an some breakfast lunch dinner coffee");
  return words[at].is(Speech::verb) && words[at].is_past() && !words[at].means(Lexical::feeling) &&
         words[at].means(Lexical::verb) && words[at].text != words[at].base &&
         !words[at + 1].is("by on");
}

/// "Ana moved to Graz", "Mira is allergic to walnuts", "This repo uses Postgres".
bool is_about_somebody_near(const TaggedText& words) {
  if (words.match(0,
                  "this/the repo/repository/project/codebase/backend/frontend/team "
                  "use/run/require/target/deploy|this repo/repository/project/codebase be") >= 0)
    return true;
  if (words[0].is(Speech::name) && !words[0].is_title) {
    if (words[1].is(Speech::genitive) && words[2].is_noun_for(Lexical::kin)) return true;
    return words.match(1,
                       "be allergic/pregnant/engaged/diagnosed/moving/getting/turning|"
                       "live in|work at/as/for|move to|get married/engaged|love/hate/prefer|"
                       "'s birthday/wedding") >= 0;
  }
  return words[0].is_noun_for(Lexical::kin) && !words[0].is_form_of("family friend kid child") &&
         words[1].is_past();
}

/// Whether the speaker does something, or has what the sentence is about. The "me" of "Music
/// inspires me" and the "our" of "Kindness helps our community" are too slight.
bool is_about_speaker(const TaggedText& words, int substance) {
  const bool is_told = std::ranges::any_of(words, [](const Tagged& word) {
    return word.is(Speech::name) || word.is_noun_for(Lexical::time) ||
           ((word.is(Speech::verb) || word.is("was were had")) && word.is_past());
  });
  for (int at = 0; at < words.size(); ++at) {
    const Tagged& word = words[at];
    if (word.is("i my")) return true;
    if (word.is("we") && (is_told || at == 0)) return true;
    if (word.is("our") && at == 0) return true;
    if (word.is("me mine") && (substance >= 2 || words[0].means(Lexical::pursuit))) return true;
  }
  return has_dropped_subject(words) || is_about_somebody_near(words);
}

/// In "it's raining" and "it was great to see Ana", "it" stands for nothing earlier.
bool is_empty_it(const TaggedText& words, int at) {
  return words.match(at,
                     "it be * to|it be * seeing/meeting/being|it has been a/an * "
                     "week/month/year/day|it turn out|it take me") >= 0;
}

bool tells_strong_feeling(const TaggedText& words) {
  return std::ranges::any_of(words, [](const Tagged& word) {
    return word.means(Lexical::feeling) &&
           !word.is(
               "proud happy thrilled grateful thankful excited hopeful elated ecstatic overjoyed "
               "tired bored bummed");
  });
}

bool is_step_in_programming(const TaggedText& words) {
  const auto is_code = [](const Tagged& word) {
    return word.is(Speech::noun) && word.is_form_of(kCode);
  };
  return std::ranges::any_of(words, is_code) && substance_of(words) < 3 && !words.has(kStanding);
}

bool takes_leave(const TaggedText& words, int opening) {
  const int next = words.match(opening + 1, kLeaving);
  return next >= 0 && (words[next].after != 0 || words[next].is("now soon"));
}

/// Whether it names nothing but a date, a likeness ("like a family"), or those who were there for
/// "something".
bool is_hollow(const TaggedText& words) {
  bool has_name = false;
  for (int at = 0; at < words.size(); ++at) {
    const bool is_likeness = words[at - 1].is("a an") && words[at - 2].is("like") &&
                             words[at - 2].is(Speech::preposition);
    if (!is_likeness && !concept_at(words, at).empty()) return false;
    has_name |= words[at].is(Speech::name);
  }
  if (words.has("thing/something/stuff") && !words.has("my things/stuff")) return true;
  // What somebody has long done is worth knowing, even if no noun names it.
  if (words.has("have been") && words.has("for/since") && words.has("year/decade")) return false;
  const bool has_figure = std::ranges::any_of(words, [](const Tagged& word) {
    return word.is(Speech::number) && !starts_with_ascii_letter(word.text);
  });
  return !has_name && !has_figure && !tells_strong_feeling(words) && !words.has(Lexical::health) &&
         !words.has(Lexical::milestone);
}

/// Short, and with no noun to show for it: "I am left-handed", "I don't drive", "I snore".
bool is_plain_fact(const TaggedText& words) {
  if (tells_of_trait(words) || life_event_in(words) || tells_of_ailment(words) ||
      words.has("i prefer/quit/smoke/drink/eat/weigh/earn|years old|my name|my favorite/favourite|"
                "i do not smoke/drink/eat/drive|i never smoke/drink/eat/drive|i can not drive"))
    return true;
  const int verb = words.match(0, "i do/can not|i can|i");
  if (verb < 0) return false;
  if (words[verb].is("am") && words[verb + 1].is(Speech::number)) return words.size() <= 6;
  // The verbs of conversation are common, and so are listed.
  return verb + 1 == words.size() && words[verb].is(Speech::verb) && !words[verb].is_past() &&
         words[verb].classes.is_empty() &&
         !words[verb].is("disagree concur insist apologise apologize");
}

/// One thing named is enough where the speaker plainly does or has it. Musings need more.
int substance_needed(const TaggedText& words, int opening) {
  if (words.match(opening, "i will|i think|i be excited|i be looking for") >= 0) return 3;
  // Nobody will know later which "this app" was.
  if (std::ranges::any_of(words, [](const Tagged& word) {
        return word.is(Speech::determiner) && word.is("this that these those");
      }))
    return 2;
  if (words.match(opening,
                  "i be thinking/trying/looking/off|i have been thinking|"
                  "i be grateful/thankful/lucky/blessed") >= 0)
    return 2;
  if (words.match(opening, "i/we have fun|i/we have a blast|i/we have a/an * time") >= 0) return 2;
  if (words[opening].is("we"))
    return words.match(opening, "we use/have/live/own/run/love/enjoy") >= 0 ||
                   words[opening + 1].is_past()
               ? 1
               : 2;
  const bool is_plain = words[opening].is("i my our") || has_dropped_subject(words) ||
                        words[0].means(Lexical::pursuit) || is_about_somebody_near(words);
  return is_plain ? 1 : 2;
}

}  // namespace

int substance_of(const TaggedText& words) {
  int substance = static_cast<int>(concepts_in(words).size());
  bool is_dated = false;
  for (const Tagged& word : words) {
    if (word.is(Speech::name)) substance += 2;
    is_dated |= word.is("ago") || (word.is_noun_for(Lexical::time) && !word.is_form_of("time day"));
  }
  if (is_dated) ++substance;
  if (tells_strong_feeling(words)) ++substance;
  if (words.has(Lexical::milestone) || words.has(Lexical::health)) ++substance;
  return substance;
}

bool has_loose_pronoun(const TaggedText& words) {
  bool has_noun = false;
  bool has_person = false;
  for (int at = 0; at < words.size(); ++at) {
    const Tagged& word = words[at];
    if (word.is("he she him his her") && !has_person) return true;
    if (word.is("that") && words[at + 1].is("too")) return true;
    if (!has_noun) {
      if (word.is("it") && !is_empty_it(words, at)) return true;
      if (word.is("they them their its")) return true;
      if (word.is("this that these those") && word.is(Speech::pronoun)) return true;
      if (word.is("one ones") && words[at - 1].is("this that the another")) return true;
      if (word.is("one") && words[at - 1].is(Speech::verb) && !words[at + 1].is_modifier() &&
          !words[at + 1].is("of"))
        return true;
      if (word.is("there") && at > 0 && !words[at + 1].is(Speech::auxiliary)) return true;
    }
    has_noun |= word.is(Speech::name) || !concept_at(words, at).empty();
    has_person |= word.is(Speech::name) || word.means(Lexical::kin) || word.means(Lexical::job) ||
                  word.means(Lexical::animal) || word.is("someone man woman guy girl boy lady");
  }
  return false;
}

bool may_tell_something(const TaggedText& words) {
  const Worth worth = worth_of(words);
  if (worth >= Worth::dependent) return true;
  const auto has = [&](Speech part) { return std::ranges::contains(words, part, &Tagged::part); };
  const bool is_personal = std::ranges::any_of(words, is_first_person);
  if (worth == Worth::small_talk)
    return words.has("i/my/we") && substance_of(words) >= (words.has("my/our") ? 1 : 2) &&
           !words.has(kTroubleshooting) && !is_step_in_programming(words);
  const bool is_of_somebody =
      has(Speech::name) || words.has(Lexical::kin) || words.has("he/she/his");
  return substance_of(words) > 0 &&
         (is_personal || (is_of_somebody && (has(Speech::verb) || has(Speech::auxiliary))));
}

bool opens_small_talk(const TaggedText& words, int at) { return words.match(at, kAsking) >= 0; }

Worth worth_of(const TaggedText& words) {
  const int opening = opening_of(words);
  if (is_step_in_programming(words)) return Worth::small_talk;
  if (words.size() < 2 || takes_leave(words, opening) || opens_small_talk(words, opening) ||
      words.match(opening, kRemarks) >= 0 || words.has(kTroubleshooting) ||
      words.has("sounds like/great/good/fun"))
    return Worth::small_talk;
  for (int at = 0; at < words.size(); ++at) {
    // "The book you recommended" is in passing. Any other "you" makes it about the listener.
    const bool is_in_passing = at > 3 && words[at].is("you") && words[at + 1].is_past();
    if (words[at].is("you your yours yourself ya y'all") && !is_in_passing)
      return Worth::small_talk;
    if ((words[at].is(kAdvice) && at < opening + 10) ||
        (words[at].is("thanks thank") && !words[at + 1].is("to")))
      return Worth::small_talk;
  }
  const int substance = substance_of(words);
  if (!is_about_speaker(words, substance)) {
    return std::ranges::any_of(words, is_first_person) ? Worth::vague : Worth::impersonal;
  }
  if (has_loose_pronoun(words)) return Worth::dependent;
  if (is_plain_fact(words)) return Worth::worth_keeping;
  return words.size() < 3 || is_hollow(words) || substance < substance_needed(words, opening)
             ? Worth::vague
             : Worth::worth_keeping;
}

}  // namespace keepstone
