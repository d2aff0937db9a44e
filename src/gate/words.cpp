#include "gate/words.h"

#include <keepstone_bridge.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text_map.h"
#include "gate/vocabulary.h"
#include "index/english.h"

namespace keepstone {
namespace {

bool is_decimal(char32_t c) { return c >= '0' && c <= '9'; }

bool is_letter(char32_t c) {
  if (c < 0x80) return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  return (c >= 0xC0 && c < 0x2000 && c != 0xD7 && c != 0xF7) || (c >= 0x3040 && c < 0xD800);
}

char32_t character_at(std::string_view text, std::size_t at) {
  return at < text.size() ? next_character(text, at) : 0;
}

std::size_t end_of_letters(std::string_view text, std::size_t at) {
  while (is_letter(character_at(text, at))) next_character(text, at);
  return at;
}

std::size_t end_of_number(std::string_view text, std::size_t at) {
  const auto digit = [&](std::size_t i) { return is_decimal(character_at(text, i)); };
  const std::size_t begin = at;
  const bool is_iso_date = text.size() >= at + 10 && text[at + 4] == '-' && text[at + 7] == '-';
  while (digit(at) || (digit(at + 1) && (std::string_view(",.:/").contains(text[at]) ||
                                         (is_iso_date && text[at] == '-' && at < begin + 8))))
    ++at;
  const std::size_t end = end_of_letters(text, at);
  return is_among(text.substr(at, end - at), "st nd rd th") ? end : at;
}

std::string_view word_for_sign(char32_t c) {
  switch (c) {
    case U'$': return "dollar";
    case U'€': return "euro";
    case U'£': return "pound";
    case U'%': return "percent";
    case U'&': return "and";
    default: return {};
  }
}

/// As `Word::after` has it, for the character that ends at `next`.
char mark_for(char32_t c, std::string_view text, std::size_t next, bool touches_word) {
  if (c == '.' && touches_word && is_letter(character_at(text, next))) return '-';
  if (c == '.' || c == '!' || c == '?' || c == '\n' || c == U'…' || c == U'。') return '.';
  if (c == '-') return touches_word && character_at(text, next) != ' ' ? '-' : '_';
  if (c == U'–' || c == U'—') return '_';
  if (c == U'“' || c == U'”') return '"';
  return c < 0x80 && std::string_view(",;:()\"/").contains(static_cast<char>(c))
             ? static_cast<char>(c)
             : '\0';
}

constexpr auto kRunTogether = std::to_array<std::array<std::string_view, 3>>({
    {"cannot", "can", "not"},
    {"cant", "can", "not"},
    {"dont", "do", "not"},
    {"doesnt", "does", "not"},
    {"didnt", "did", "not"},
    {"isnt", "is", "not"},
    {"arent", "are", "not"},
    {"wasnt", "was", "not"},
    {"wont", "will", "not"},
    {"havent", "have", "not"},
    {"hasnt", "has", "not"},
    {"couldnt", "could", "not"},
    {"wouldnt", "would", "not"},
    {"im", "i", "am"},
    {"ive", "i", "have"},
    {"gonna", "going", "to"},
    {"wanna", "want", "to"},
    {"gotta", "have", "to"},
});

/// Adds the word at `range`, with the contraction that follows it. Returns where they end.
std::size_t add_letters(std::string_view text, Word word, std::vector<Word>& words) {
  std::size_t end = word.range.end;
  std::string ending;
  if (std::size_t at = end; at < text.size()) {
    if (const char32_t c = next_character(text, at); c == '\'' || c == U'’') {
      const std::size_t last = end_of_letters(text, at);
      ending = fold_case(text.substr(at, last - at));
      const bool is_plural_owner = ending.empty() && end > 0 && text[end - 1] == 's';
      if (!ending.empty() || is_plural_owner) end = last;
      if (is_plural_owner) ending = "s";
      if (!ending.empty() && !is_among(ending, "t s m re ve ll d")) word.range.end = end;
    }
  }
  const std::string_view written = word.range.of(text);
  word.text = fold_accents(written);
  std::size_t second = 0;
  next_character(written, second);
  word.is_capitalised = fold_case(written.substr(0, second)) != written.substr(0, second);
  Word rest{.range = {word.range.end, end}};
  if (ending == "t" && word.text.ends_with('n')) {
    if (word.text != "can") word.text.pop_back();
    if (word.text == "wo") word.text = "will";
    if (word.text == "sha") word.text = "shall";
    if (word.text == "ai") word.text = "is";
    rest.text = "not";
  } else if (ending == "s") {
    rest.text = is_among(word.text, "he she it that there here what who where how") ? "is" : "'s";
    if (word.text == "let") rest.text = "us";
  } else if (is_among(ending, "m re ve ll d")) {
    constexpr auto kFull = std::to_array<std::string_view>({"am", "are", "have", "will", "would"});
    rest.text = kFull[std::string_view("mrvld").find(ending.front())];
  }
  for (const auto& [whole, head, tail] : kRunTogether) {
    if (word.text != whole || !rest.text.empty()) continue;
    word.text = head;
    rest.text = tail;
  }
  if (word.text == "u" && !word.is_capitalised) word.text = "you";
  words.push_back(std::move(word));
  if (!rest.text.empty()) words.push_back(std::move(rest));
  return end;
}

/// "'s" and "'d", by the word after them.
void settle_contraction(std::span<Word> words, std::size_t i, std::string_view text) {
  Word& word = words[i];
  if (i + 1 == words.size() || word.range.end == word.range.begin ||
      is_letter(character_at(text, word.range.begin)))
    return;
  const std::string& next = words[i + 1].text;
  if (word.text == "would" && (is_past_form(next) || next == "better")) word.text = "had";
  if (word.text == "'s" && is_among(next, "a an the not in at on so very going coming always"))
    word.text = "is";
  if ((word.text == "'s" || word.text == "is") && is_among(next, "been got had")) word.text = "has";
}

bool looks_like_name(std::span<const Word> words, std::size_t i) {
  const Word& word = words[i];
  if (!word.is_capitalised || word.text == "i" || is_calendar_name(word.text)) return false;
  if (is_among(word.text, "ok okay am pm tv")) return false;
  if (word.after != '.' && word.after != ':' && word.after != '"')
    return !is_function_word(word.text) || is_among(word.text, "will may us");
  if (is_function_word(word.text) || is_common_word(word.text)) return false;
  if (i + 1 < words.size() && words[i + 1].text == "of") return false;
  if (word.text.size() > 6 && (word.text.ends_with("ing") || word.text.ends_with("ly")))
    return i + 1 < words.size() && words[i + 1].text == "'s";
  return word.text.size() < 6 || !word.text.ends_with("ed") || word.text.ends_with("med");
}

}  // namespace

std::vector<Word> words_of(std::string_view text) {
  std::vector<Word> words;
  char after = '.';
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    const char32_t c = next_character(text, at);
    if (is_letter(c)) {
      at = add_letters(text, {.range = {begin, end_of_letters(text, at)}, .after = after}, words);
    } else if (is_decimal(c)) {
      at = end_of_number(text, begin);
      words.push_back({.text = std::string(text.substr(begin, at - begin)),
                       .range = {begin, at},
                       .after = after});
    } else if (const std::string_view sign = word_for_sign(c); !sign.empty()) {
      words.push_back({.text = std::string(sign), .range = {begin, at}, .after = after});
    } else {
      const bool touches_word = !words.empty() && words.back().range.end == begin;
      const bool is_title = c == '.' && touches_word && is_abbreviation(words.back().text);
      const char mark = mark_for(c, text, at, touches_word);
      if (mark != 0 && !is_title && after != '.') after = mark;
      continue;
    }
    after = 0;
  }
  // A lone accent folds to nothing.
  std::erase_if(words, [](const Word& word) { return word.text.empty(); });
  for (std::size_t i = 0; i < words.size(); ++i) {
    settle_contraction(words, i, text);
    words[i].stem = stem_of(words[i].text);
    words[i].is_name = looks_like_name(words, i);
  }
  return words;
}

std::string stem_of(std::string_view word) {
  constexpr std::size_t kLongest = 40;
  std::string stem(base_form(word));
  if (stem.size() > kLongest || !is_ascii(stem) || stem == "'s") return stem;
  if (const auto length = ks_stem_english(stem.data(), stem.size()); length > 0)
    stem.resize(static_cast<std::size_t>(length));
  return stem;
}

bool is_among(std::string_view word, std::string_view list) {
  if (word.empty()) return false;
  for (std::size_t at = list.find(word); at != std::string_view::npos;
       at = list.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || list[at - 1] == ' ') && (end == list.size() || list[end] == ' ')) return true;
  }
  return false;
}

bool is_negation(std::string_view word) {
  return is_among(word, "not never no nobody nothing none nowhere neither without hardly barely");
}

std::vector<std::string> names_in(std::span<const Word> words) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!words[i].is_name) continue;
    if (i > 0 && words[i - 1].is_name && (words[i].after == 0 || words[i].after == '-')) {
      names.back() += ' ';
      names.back() += words[i].text;
    } else {
      names.push_back(words[i].text);
    }
  }
  return names;
}

}  // namespace keepstone
