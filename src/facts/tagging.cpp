#include "facts/tagging.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/date_words.h"
#include "facts/naming.h"
#include "gate/vocabulary.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostBytes = 3000;

bool ends_with_any(std::string_view word, std::initializer_list<std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view ending) {
    return word.size() > ending.size() + 2 && word.ends_with(ending);
  });
}

std::string singular_of(std::string_view word) {
  if (is_among(word, "children people men women wives knives shelves feet teeth mice"))
    return std::string(word == "people" ? "person" : base_form(word));
  if (word == "lives") return "life";
  if (word == "leaves") return "leaf";
  if (word.size() < 4 || !word.ends_with('s') || ends_with_any(word, {"ics"}) ||
      word.ends_with("ss") || word.ends_with("us") || word.ends_with("is") ||
      is_among(word,
               "news series species diabetes pilates clothes jeans glasses savings lens "
               "trans canvas chaos headphones pants shorts"))
    return std::string(word);
  if (word.ends_with("ies") && word.size() > 4 &&
      !is_among(word, "movies cookies brownies smoothies veggies selfies calories hoodies zombies"))
    return std::string(word.substr(0, word.size() - 3)) + 'y';
  const bool has_es = (word.ends_with("ches") && !word.ends_with("daches")) ||
                      word.ends_with("shes") || word.ends_with("sses") || word.ends_with("xes") ||
                      word.ends_with("atoes") || word == "heroes";
  return std::string(word.substr(0, word.size() - (has_es ? 2 : 1)));
}

/// The listed verb that `word` is a form of, or nothing.
std::string listed_verb(std::string_view word) {
  std::vector<std::string> forms = {std::string(base_form(word)), singular_of(word)};
  if (word.ends_with('s')) forms.emplace_back(word.substr(0, word.size() - 1));
  for (const std::string_view ending : {"ing", "ed"}) {
    if (word.size() < ending.size() + 2 || !word.ends_with(ending)) continue;
    const std::string root(word.substr(0, word.size() - ending.size()));
    const std::string shorter = root.substr(0, root.size() - 1);
    forms.insert(forms.end(), {root + 'e', root});
    if (shorter.back() == root.back()) forms.push_back(shorter);
    if (root.back() == 'i') forms.push_back(shorter + 'y');
  }
  for (std::string& form : forms) {
    if (classes_of(form).has(Lexical::verb)) return std::move(form);
  }
  return {};
}

Speech closed_part(const Tagged& word) {
  constexpr auto kParts = std::to_array<std::pair<Lexical, Speech>>({
      {Lexical::possessive, Speech::possessive},
      {Lexical::determiner, Speech::determiner},
      {Lexical::pronoun, Speech::pronoun},
      {Lexical::preposition, Speech::preposition},
      {Lexical::conjunction, Speech::conjunction},
      {Lexical::auxiliary, Speech::auxiliary},
      {Lexical::adverb, Speech::adverb},
      {Lexical::interjection, Speech::interjection},
  });
  if (word.text == "'s") return Speech::genitive;
  for (const auto& [listed, part] : kParts) {
    if (word.classes.has(listed)) return part;
  }
  if (is_spelled_number(word.text)) return Speech::number;
  if (ends_with_any(word.text, {"ly"}) && word.classes.is_empty() &&
      !word.is("butterfly jelly rally assembly supply belly"))
    return Speech::adverb;
  return Speech::nothing;
}

bool looks_like_adjective(const Tagged& word) {
  if (word.classes.has_any({Lexical::adjective, Lexical::demonym})) return true;
  if (word.classes.has(Lexical::feeling)) return !word.is("grief grieve");
  if (word.is(
          "allergic intolerant asthmatic diabetic epileptic pregnant sober chronic sore unwell"))
    return true;
  if (word.text.contains('-') && word.classes.is_empty()) return !word.is("t-shirt sci-fi hip-hop");
  return ends_with_any(word.text, {"ful", "ous", "less", "able", "ible", "tive", "sive", "ical",
                                   "ional", "tic", "iest"}) &&
         !word.is("vegetable festival");
}

bool opens_noun_phrase(const Tagged& word) {
  return word.is(Speech::determiner) || word.is(Speech::possessive) || word.is(Speech::genitive) ||
         word.is(Speech::adjective) || word.is(Speech::number);
}

/// Of a word that is not tagged yet.
bool may_open_object(const Tagged& word) {
  return word.after == 0 && (word.is(Speech::name) || word.is("a an the it them me us him") ||
                             word.classes.has(Lexical::possessive));
}

bool may_continue_noun_phrase(const Tagged& word) {
  return word.after == 0 && !word.is(Speech::name) && !word.is_past() &&
         (closed_part(word) == Speech::nothing || word.is("other first")) &&
         !word.is("sounds looks means makes seems helps feels gives keeps brings reminds");
}

bool matches(const Tagged& word, std::string_view choices) {
  if (choices == "*") return !word.is(Speech::nothing);
  return std::ranges::any_of(std::views::split(choices, '/'), [&](const auto choice) {
    return std::string_view(choice) == word.text || std::string_view(choice) == word.base;
  });
}

}  // namespace

TaggedText::TaggedText(std::string_view text, std::span<const std::string> known_names)
    : text_(text.size() > kMostBytes ? text.substr(0, character_start(text, kMostBytes)) : text),
      words_(words_and_names(text_, known_names)) {
  for (int at = 0; at < size(); ++at) tag(at);
}

const Tagged& TaggedText::operator[](int at) const {
  static const Tagged nothing;
  return at >= 0 && at < size() ? words_[static_cast<std::size_t>(at)] : nothing;
}

int TaggedText::before(int at) const {
  for (; (*this)[at].after != '.'; --at) {
    if (!(*this)[at - 1].is(Speech::adverb)) return at - 1;
  }
  return -1;
}

int TaggedText::match(int at, std::string_view phrases) const {
  for (const auto phrase : std::views::split(phrases, '|')) {
    int next = at;
    for (const auto range : std::views::split(phrase, ' ')) {
      const std::string_view choices(range);
      while (next > at && (*this)[next].is(Speech::adverb) && !(*this)[next].is("not never") &&
             !matches((*this)[next], choices))
        ++next;
      next = matches((*this)[next], choices) ? next + 1 : -1;
      if (next < 0) break;
    }
    if (next >= 0) return next;
  }
  return -1;
}

bool TaggedText::has(std::string_view phrases) const {
  for (int at = 0; at < size(); ++at) {
    const Tagged& word = (*this)[at];
    const bool may_match = phrases.contains(word.text) || phrases.contains(word.base);
    if (may_match && match(at, phrases) >= 0) return true;
  }
  return false;
}

bool TaggedText::has(Lexical meaning) const {
  return std::ranges::any_of(words_, [&](const Tagged& word) { return word.means(meaning); });
}

void TaggedText::tag(int at) {
  Tagged& word = words_[static_cast<std::size_t>(at)];
  const Tagged& previous = (*this)[before(at)];
  if (word.is(Speech::name) && is_vocative(at)) word.part = Speech::vocative;
  if (!word.is(Speech::nothing)) return;

  word.part = closed_part(word);
  if (word.is("like own") && word.after == 0 &&
      (previous.is("i we you they do does did would") || previous.is(Speech::name)))
    word.part = Speech::verb;
  // "I made this stained glass", but "this made me smile".
  const bool has_participle = previous.is(Speech::verb) && word.is("this these") &&
                              (*this)[at + 1].is_past() &&
                              may_continue_noun_phrase((*this)[at + 2]);
  if (word.is("this that these those her") && !has_participle &&
      !may_continue_noun_phrase((*this)[at + 1]))
    word.part = Speech::pronoun;
  if (word.is("that") && word.after == 0 &&
      (previous.is(Speech::noun) || (*this)[at + 1].is("i we my the") || previous.is(Speech::name)))
    word.part = Speech::conjunction;
  if (word.is("first only") && opens_noun_phrase(previous)) word.part = Speech::adjective;
  if (word.is(Speech::auxiliary))
    word.base = word.is("am is are been being") ? "be" : base_form(word.text);
  if (!word.is(Speech::nothing)) return;

  word.part = open_part(at);
  if (word.is(Speech::noun)) word.base = singular_of(word.text);
  if (previous.is("furry fur four-legged feline canine") &&
      word.is_form_of("friend pal buddy baby companion")) {
    word.base = "pet";
    word.classes = {};
  }
  if (word.is(Speech::verb)) {
    if (std::string verb = listed_verb(word.text); !verb.empty()) word.base = std::move(verb);
  }
  word.classes.add(classes_of(word.base));
}

Speech TaggedText::open_part(int at) const {
  const Tagged& word = (*this)[at];
  const Tagged& next = (*this)[at + 1];
  const Tagged& previous = (*this)[word.after == 0 ? before(at) : -1];
  const bool is_ing = ends_with_any(word.text, {"ing"}) || word.is("going using");
  const bool is_listed = !listed_verb(word.text).empty();
  if (previous.is("i we he she they who will would can could should might must"))
    return Speech::verb;
  if (previous.is("do does did") && (*this)[at - 1].is("not")) return Speech::verb;
  const bool acts_as_verb =
      is_listed && (previous.is("to") || may_open_object(next)) && !opens_noun_phrase(previous);
  if (looks_like_adjective(word) && !acts_as_verb) return Speech::adjective;
  if (word.classes.has(Lexical::time)) return Speech::noun;
  if (opens_noun_phrase(previous) && (*this)[at - 1].part != Speech::adverb) {
    if (is_ing && may_open_object(next)) return Speech::verb;
    return word.is_past() ? Speech::adjective : Speech::noun;
  }
  if (word.is_past() || previous.is("you it")) return Speech::verb;
  if (is_ing) {
    const bool is_thing = word.classes.has(Lexical::pursuit) && !may_open_object(next) &&
                          !previous.is("am are was were been");
    return is_thing ? Speech::noun : Speech::verb;
  }
  const bool is_surely_noun = word.text.ends_with('s') || word.classes.has(Lexical::noun) ||
                              (!is_listed && !word.classes.is_empty());
  if (previous.is("to")) {
    const bool is_goal =
        (*this)[at - 2].is_form_of("go come move back trip allergic addicted") && !is_listed;
    return (is_surely_noun || is_goal) && !may_open_object(next) ? Speech::noun : Speech::verb;
  }
  if (previous.is("me us him them") && is_listed) return Speech::verb;
  if (previous.is_form_of("be feel seem") && !is_surely_noun && !word.is("vegan vegetarian"))
    return Speech::adjective;
  if (ends_with_any(word.text, {"ize", "ify"})) return Speech::verb;
  if (previous.is(Speech::preposition) || previous.is(Speech::verb) ||
      previous.is(Speech::auxiliary))
    return Speech::noun;
  if (previous.is(Speech::noun) || previous.is(Speech::name)) {
    const bool agrees = word.text.ends_with('s') != (previous.text != previous.base);
    return agrees && next.after == 0 && (is_listed || may_open_object(next)) ? Speech::verb
                                                                             : Speech::noun;
  }
  const bool is_subject = next.classes.has(Lexical::auxiliary) || next.after != 0;
  return (is_listed && !is_subject) || may_open_object(next) ? Speech::verb : Speech::noun;
}

bool TaggedText::is_vocative(int at) const {
  const Tagged& word = (*this)[at];
  const Tagged& previous = (*this)[at - 1];
  const Tagged& next = (*this)[at + 1];
  if (word.is_title || word.classes.has_any({Lexical::place_name, Lexical::tool})) return false;
  if (word.after != '.' && previous.is(Speech::interjection))
    return next.after != 0 || next.is("i");
  if (word.after == '.')
    return next.after == ',' && !next.is(Speech::name) && !next.is("my our a an the who which");
  if (word.after == 0 && next.after == '.')
    return previous.is("it that this too") || previous.is("thought idea support help");
  if (word.after != ',' || next.after == 0 || previous.is(Speech::name)) return false;
  // "My dog, Rex." names the dog.
  return !previous.is(Speech::noun) || previous.means(Lexical::vague) ||
         previous.means(Lexical::time);
}

}  // namespace keepstone
