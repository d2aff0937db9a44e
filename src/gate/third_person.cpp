// `in_third_person` of gate/words.h.

#include "base/result.h"
#include "gate/vocabulary.h"
#include "gate/words.h"

namespace keepstone {
namespace {

/// The form of a verb that goes with "she".
std::string agreeing(const std::string& verb) {
  if (verb == "am" || verb == "are") return "is";
  if (verb == "were") return "was";
  if (verb == "have") return "has";
  if (verb == "do") return "does";
  if (is_past_form(verb) || is_among(verb, "put cut hit hurt set let") || verb.ends_with("thing") ||
      (is_function_word(verb) && verb != "own") || !starts_with_ascii_letter(verb) ||
      (verb.size() > 5 && verb.ends_with("ing")))
    return verb;
  if (verb.ends_with('s') || verb.ends_with("sh") || verb.ends_with("ch") || verb.ends_with('x') ||
      verb.ends_with('o'))
    return verb + "es";
  if (verb.size() > 2 && verb.back() == 'y' &&
      !std::string_view("aeiou").contains(verb[verb.size() - 2]))
    return verb.substr(0, verb.size() - 1) + "ies";
  return verb + "s";
}

/// Empty for a word that is no pronoun of theirs.
std::string name_for(std::string_view word, std::string_view speaker, std::string_view listener) {
  if (is_among(word, "i me myself")) return std::string(speaker);
  if (is_among(word, "my mine our ours")) return fmt("{}'s", speaker);
  if (is_among(word, "we us ourselves")) return fmt("{} and others", speaker);
  if (listener.empty()) return {};
  if (is_among(word, "you yourself")) return std::string(listener);
  return is_among(word, "your yours") ? fmt("{}'s", listener) : "";
}

bool is_subject(std::span<const Word> words, std::size_t i) {
  if (words[i].text != "i" && words[i].text != "you") return false;
  if (i == 0 || words[i].after != 0) return true;
  const std::string& before = words[i - 1].text;
  if (is_auxiliary(before)) return false;
  if (words[i].text == "i") return before != "and" || i < 2 || i > 3;
  return (is_function_word(before) && !is_preposition(before)) ||
         is_among(before, "think know hope guess said glad sure");
}

}  // namespace

std::string in_third_person(std::string_view text, std::string_view speaker,
                            std::string_view listener) {
  const std::vector<Word> words = words_of(text);
  std::string rewritten;
  std::size_t copied = 0;
  const auto replace = [&](const Word& word, std::string_view with) {
    rewritten += text.substr(copied, word.range.begin - copied);
    rewritten += with;
    copied = word.range.end;
  };
  bool awaits_verb = false;
  bool is_replaced = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Word& word = words[i];
    const bool is_joined = i > 0 && words[i - 1].range.end == word.range.begin;
    const bool is_country = word.text == "us" && (word.is_capitalised || is_joined);
    const std::string name = is_country ? "" : name_for(word.text, speaker, listener);
    const bool is_verb = awaits_verb && word.after == 0 && name.empty() && !is_adverb(word.text);
    const bool continues = is_joined && is_replaced;
    const std::string form = is_verb ? agreeing(word.text) : word.text;
    is_replaced = !name.empty() || continues || form != word.text;
    if (is_replaced) replace(word, !name.empty() ? name : fmt("{}{}", continues ? " " : "", form));
    awaits_verb = name.empty() ? awaits_verb && !is_verb && word.after == 0 : is_subject(words, i);
  }
  rewritten += text.substr(copied);
  return rewritten;
}

}  // namespace keepstone
