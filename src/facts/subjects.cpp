#include "facts/subjects.h"

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>

#include "facts/naming.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostMentions = 12;
constexpr std::size_t kMostConcepts = 6;
constexpr std::size_t kLongestConcept = 40;

constexpr auto kSortNouns = std::to_array<std::pair<std::string_view, EntitySort>>({
    {"project repo repository app service codebase library tool product", EntitySort::project},
    {"company startup firm employer bank team band club group charity school agency",
     EntitySort::organisation},
    {"city town village hometown country island neighbourhood neighborhood", EntitySort::place},
    {"someone man woman guy girl boy lady buddy", EntitySort::person},
});

/// By the words just before a name.
constexpr auto kSortCues = std::to_array<std::pair<std::string_view, EntitySort>>({
    {"work/job/internship/intern at/for|study at|graduate/degree from|hire by|join|sign with",
     EntitySort::organisation},
    {"work on|maintain", EntitySort::project},
    {"in/near/around|move/go/trip/travel/fly/flight/drive/been/relocate to|back/am/move from|visit",
     EntitySort::place},
    {"meet/marry/tell/ask/with|talk/speak/married/engaged to|book/novel/song/written/led by",
     EntitySort::person},
});

/// Each concept is followed by other words for it. Only what always means the same is here: a
/// train is not training, nor a bowl bowling.
constexpr std::string_view kSameConcepts =
    "game gaming videogame|dog pup puppy doggo|cat kitten kitty|kid child kiddo|"
    "mother mom mum mommy mama|father dad daddy papa|grandmother grandma granny|"
    "grandfather grandpa grandad|friend pal|tournament tourney|movie film|"
    "travel traveling travelling|counseling counselling|programming coding|technology tech";
/// Pursuits, each followed by the verb or noun for one spell of it.
constexpr std::string_view kPursuitVerbs =
    "volunteering volunteer|dancing dance|hiking hike|camping camp|swimming swim|running run|"
    "jogging jog|climbing climb|surfing surf|skiing ski|singing sing|painting paint|baking bake|"
    "cooking cook|knitting knit|meditation meditate|travel travel|walking walk";

/// The first word of the group that has `word` after it, or nothing.
std::string_view first_of_group(std::string_view word, std::string_view groups) {
  for (const auto range : std::views::split(groups, '|')) {
    const std::string_view group(range);
    const std::size_t space = group.find(' ');
    if (is_among(word, group.substr(space + 1))) return group.substr(0, space);
  }
  return {};
}

std::string usual_form(std::string_view noun) {
  const std::string_view same = first_of_group(noun, kSameConcepts);
  return std::string(same.empty() ? noun : same);
}

/// "Running a shop" and "I ran out of milk" are not about running.
std::string pursuit_in_verb(const TaggedText& words, int at) {
  const Tagged& verb = words[at];
  const Tagged& next = words[words[at + 1].after == 0 ? at + 1 : -1];
  if (next.is("a an the it them") || next.is(Speech::possessive)) return {};
  if (verb.is_form_of("run walk") && next.is("into out for on through away up over late"))
    return {};
  if (verb.text.ends_with("ing") && classes_of(verb.text).has(Lexical::pursuit))
    return usual_form(verb.text);
  // Programs run too.
  if (verb.is_form_of("run walk") && !words[words.before(at)].is("i")) return {};
  const bool has_object = next.is_modifier() || next.is(Speech::name) || next.is(Speech::pronoun) ||
                          (next.is(Speech::determiner) && !next.is("every each most"));
  return has_object ? "" : std::string(first_of_group(verb.base, kPursuitVerbs));
}

bool is_living(const Tagged& noun) {
  return noun.is_noun_for(Lexical::kin) || noun.is_noun_for(Lexical::animal) ||
         noun.is_noun_for(Lexical::job);
}

std::optional<EntitySort> sort_by_noun(const Tagged& noun) {
  if (noun.means(Lexical::animal)) return EntitySort::animal;
  if (is_living(noun)) return EntitySort::person;
  for (const auto& [nouns, sort] : kSortNouns) {
    if (noun.is_form_of(nouns)) return sort;
  }
  return std::nullopt;
}

bool acts_as_person(const TaggedText& words, int at) {
  return words[at + 1].after == 0 &&
         words.match(at + 1,
                     "live/say/tell/love/like/hate/prefer/marry/think/want/visit/teach/study/play/"
                     "give/graduate/die/enjoy|move to|work at/as/for|and i|be allergic/pregnant/"
                     "married/born|'s birthday/wedding/husband/wife/mother/father") >= 0;
}

EntitySort sort_of(const TaggedText& words, int at, std::span<const std::string> known_names) {
  const Tagged& name = words[at];
  if (const auto sort = sort_by_noun(words[describing_noun(words, at)])) return *sort;
  if (name.is_title) return EntitySort::thing;
  if (is_known_name(words.written(at), known_names) || words.match(at - 3, "my name be") == at)
    return EntitySort::person;
  if (name.classes.has_any({Lexical::tool, Lexical::demonym})) return EntitySort::thing;
  if (name.classes.has(Lexical::organisation_word)) return EntitySort::organisation;
  if (name.classes.has(Lexical::honorific)) return EntitySort::person;
  if (name.classes.has_any({Lexical::place_name, Lexical::place_word})) return EntitySort::place;
  if (words[at + 1].after == 0 && words[at + 1].is_form_of("project repo repository codebase"))
    return EntitySort::project;
  if (acts_as_person(words, at) || (words[at - 1].is("by") && words[at - 2].is_title))
    return EntitySort::person;
  // In "a Lego set" the words before the name are about the set.
  if (words[at + 1].after == 0 && words[at + 1].is(Speech::noun) &&
      !words[at + 1].means(Lexical::time))
    return EntitySort::thing;
  if (words.match(at - 2, "written/write/code/program/build/interested in|build/make/write with") ==
      at)
    return EntitySort::thing;
  const bool may_be_person = std::ranges::count(name.text, ' ') < 2 &&
                             !words[at - 2].is_form_of("deal work contract flight fly book");
  for (const auto& [cue, sort] : kSortCues) {
    if (sort == EntitySort::person && !may_be_person) continue;
    if (words.match(at - 2, cue) == at || words.match(at - 1, cue) == at) return sort;
  }
  return EntitySort::thing;
}

bool is_topical(const Tagged& word) {
  return word.is(Speech::noun) && word.base.size() > 2 && word.base.size() <= kLongestConcept &&
         !word.classes.has_any({Lexical::vague, Lexical::time}) &&
         std::ranges::all_of(word.base, [](char c) { return (c >= 'a' && c <= 'z') || c == '-'; });
}

bool is_occasion(const TaggedText& words, int at) {
  return words[at].after == 0 && is_topical(words[at - 1]) && !words[at - 1].is("road") &&
         words[at].is_form_of(
             "class course trip workshop club project routine agency collection "
             "tournament program programme");
}

}  // namespace

int describing_noun(const TaggedText& words, int at) {
  const Tagged& name = words[at];
  if (name.after != '.') {
    int noun = at - 1;
    if (words.match(at - 3, "'s name be") == at) return at - 4;
    const bool is_told_apart = words.match(at - 3, "his/her/its name be") == at;
    if (is_told_apart) noun -= 2;
    if (words[noun].is("called named") || is_told_apart) {
      // "A puppy last week named Rex".
      for (--noun; noun > at - 10 && (is_told_apart || words[noun + 1].after != '.'); --noun) {
        if (sort_by_noun(words[noun])) return noun;
      }
      return -1;
    }
    if (sort_by_noun(words[noun]) &&
        (name.after == 0 || words[at + 1].after != 0 || words[at + 1].is("and")))
      return noun;
  }
  int next = at + 1;
  if (words[next].is("is was")) {
    ++next;
  } else if (words[next].after != ',') {
    return -1;
  }
  if (words[next].is(Speech::name) && words[next + 1].is(Speech::genitive)) ++next;
  if (!words[next].is("my our a an 's")) return -1;
  while (words[next + 1].is_modifier() && words[next + 1].after == 0) ++next;
  return sort_by_noun(words[next]) && !words[next + 1].is(Speech::name) ? next : -1;
}

std::string concept_at(const TaggedText& words, int at) {
  const Tagged& head = words[at];
  const Tagged& previous = words[head.after == 0 ? at - 1 : -1];
  if (head.is(Speech::verb)) return pursuit_in_verb(words, at);
  if (!head.is(Speech::noun) || words.match(at - 1, "of course") >= 0 ||
      words.match(at - 2, "as/was a kid/child") >= 0)
    return {};
  if (words.match(at - 1,
                  "support group|mental health|board game|social media|ice cream|"
                  "high school|martial art|machine learning|science fiction") == at + 1 &&
      head.after == 0)
    return previous.text + ' ' + head.base;
  // A bare word that could be a verb usually is one.
  const bool may_be_verb = head.means(Lexical::verb) && head.text == head.base &&
                           !head.classes.has_any({Lexical::pursuit, Lexical::noun}) &&
                           !previous.is(Speech::determiner) && !previous.is(Speech::possessive) &&
                           !previous.is(Speech::adjective);
  // So is one in "-ing", unless it is "a meeting" or a pursuit.
  const bool is_gerund = head.text.ends_with("ing") && head.text.size() > 5 &&
                         head.classes.is_empty() && !previous.is("a an the my our") &&
                         !previous.is_modifier();
  if (!is_topical(head) || is_gerund || (may_be_verb && !words[at + 1].is("is was"))) return {};
  // A cook is a person, and paint a thing.
  const std::string_view pursuit =
      head.is_form_of("cook paint ski run") ? "" : first_of_group(head.base, kPursuitVerbs);
  return pursuit.empty() ? usual_form(head.base) : std::string(pursuit);
}

std::vector<std::string> concepts_in(const TaggedText& words) {
  std::vector<std::string> concepts;
  for (int at = 0; at < words.size() && concepts.size() < kMostConcepts; ++at) {
    std::string found = concept_at(words, at);
    if (found.empty() || concept_at(words, at + 1).contains(' ')) continue;
    // The sister of "my sister Ana" has a page by her name.
    if (words[at].means(Lexical::kin) && words[at + 1].is(Speech::name)) continue;
    // "Pottery class" is about pottery, but "chocolate cake" about cake.
    if (is_occasion(words, at) ||
        (words[at + 1].after == 0 && is_topical(words[at + 1]) && !is_occasion(words, at + 1) &&
         !words[at].means(Lexical::pursuit) && !words[at].means(Lexical::animal) &&
         !found.contains(' ')))
      continue;
    if (!std::ranges::contains(concepts, found)) concepts.push_back(std::move(found));
  }
  return concepts;
}

std::vector<Mention> mentions_in(const TaggedText& words,
                                 std::span<const std::string> known_names) {
  std::vector<Mention> mentions;
  EntitySort last = EntitySort::thing;
  for (int at = 0; at < words.size() && mentions.size() < kMostMentions; ++at) {
    if (!words[at].is(Speech::name)) continue;
    EntitySort sort = sort_of(words, at, known_names);
    const bool is_listed_with_last = (words[at].after == ',' && words[at - 1].is(Speech::name)) ||
                                     (words[at - 1].is("and or") && words[at - 2].is(Speech::name));
    const bool may_be_pet = sort == EntitySort::person && last == EntitySort::animal &&
                            !is_known_name(words.written(at), known_names);
    if ((sort == EntitySort::thing || may_be_pet) && is_listed_with_last) sort = last;
    last = sort;
    const auto same = std::ranges::find(mentions, words.written(at), &Mention::name);
    if (same == mentions.end()) {
      mentions.push_back({.name = std::string(words.written(at)), .sort = sort});
    } else if (same->sort == EntitySort::thing) {
      same->sort = sort;
    }
  }
  return mentions;
}

}  // namespace keepstone
