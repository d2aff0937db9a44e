#include "base/date_words.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "base/text_map.h"

namespace keepstone {
namespace {

using Is = DateWord::Is;

/// Groups of spellings. The first has the value `first`, and each next one `step` more.
struct Family {
  Is is;
  std::string_view spellings;
  int first = 0;
  int step = 1;
};

constexpr auto kFamilies = std::to_array<Family>({
    {Is::number,
     "one einem einer|two zwei|three drei|four vier|five fünf|six sechs|seven sieben|eight acht|"
     "nine neun|ten zehn|eleven|twelve",
     1},
    {Is::few, "couple|few paar|several", 2},
    {Is::month,
     "january jan januar|february feb februar|march mar märz|april apr|may mai|june jun juni|"
     "july jul juli|august aug|september sep sept|october oct oktober|november nov|"
     "december dec dezember",
     1},
    {Is::weekday,
     "sunday sonntag|monday montag|tuesday tues dienstag|wednesday mittwoch|"
     "thursday thurs donnerstag|friday fri freitag|saturday samstag"},
    {Is::season, "spring frühling frühjahr|summer sommer|autumn fall herbst|winter", 3, 3},
    {Is::unit, "day days tagen", 1},
    {Is::unit, "week weeks woche wochen", 7},
    {Is::unit, "month months monat monaten", 30},
    {Is::unit, "year years jahr jahren", 365},
    {Is::weekend, "weekend wochenende"},
    {Is::part_of_day, "morning afternoon evening night"},
    {Is::named_day, "vorgestern|yesterday gestern|today tonight heute|tomorrow", -2},
    {Is::step,
     "last previous letzte letzten letztes letztem|this diese diesen dieses diesem|"
     "next coming nächste nächsten nächstes",
     -1},
    {Is::past, "past"},
    {Is::ago, "ago"},
    {Is::ago_before, "vor"},
    {Is::preposition, "in on during by around early late mid im am"},
    {Is::opening, "between from zwischen von"},
    {Is::joining, "and to until through und bis"},
    {Is::since, "since seit"},
    {Is::of, "of"},
    {Is::the, "the"},
    {Is::a, "a an"},
});

struct Phrase {
  std::string_view chinese;
  std::string_view english;
};

constexpr auto kChinese = std::to_array<Phrase>({{"前天", "vorgestern"},
                                                 {"昨天", "yesterday"},
                                                 {"昨晚", "yesterday"},
                                                 {"今天", "today"},
                                                 {"明天", "tomorrow"},
                                                 {"上周末", "last weekend"},
                                                 {"上周", "last week"},
                                                 {"上个星期", "last week"},
                                                 {"这周", "this week"},
                                                 {"下周", "next week"},
                                                 {"上个月", "last month"},
                                                 {"这个月", "this month"},
                                                 {"下个月", "next month"},
                                                 {"去年", "last year"},
                                                 {"今年", "this year"},
                                                 {"明年", "next year"}});

DateWord look_up(std::string_view word, ByteRange range = {}) {
  static const TextMap<DateWord> known = [] {
    TextMap<DateWord> words;
    for (const Family& family : kFamilies) {
      int value = family.first;
      for (const auto group : std::views::split(family.spellings, '|')) {
        for (const auto spelling : std::views::split(group, ' '))
          words.emplace(std::string_view(spelling), DateWord{family.is, value});
        value += family.step;
      }
    }
    return words;
  }();
  const auto found = known.find(word);
  if (found == known.end()) return {.range = range};
  return {found->second.is, found->second.value, range};
}

/// ASCII letters, and the two-byte characters that accented Latin ones are among.
std::size_t letter_length(std::string_view text, std::size_t at) {
  if (at >= text.size()) return 0;
  const auto c = static_cast<unsigned char>(text[at]);
  if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z')) return 1;
  return c >= 0xC3 && c <= 0xDF && at + 1 < text.size() ? 2 : 0;
}

std::size_t scan_letters(std::string_view text, std::size_t begin, std::vector<DateWord>& out) {
  std::size_t end = begin;
  while (const std::size_t length = letter_length(text, end)) end += length;
  std::string word(text.substr(begin, end - begin));
  for (char& c : word) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  out.push_back(look_up(word, {begin, end}));
  return end;
}

std::size_t scan_digits(std::string_view text, std::size_t begin, std::vector<DateWord>& out) {
  constexpr std::size_t kMostDigits = 4;
  std::size_t end = begin;
  int separators = 0;
  for (; end < text.size(); ++end) {
    if (is_digit(text[end])) continue;
    if (!std::string_view("-/.:").contains(text[end]) || end + 1 == text.size() ||
        !is_digit(text[end + 1]))
      break;
    ++separators;
  }
  const std::string_view digits = text.substr(begin, end - begin);
  const std::string_view rest = text.substr(end);
  if (separators > 0 || digits.size() > kMostDigits) {
    out.push_back({separators == 2 ? Is::numeric_date : Is::other, 0, {begin, end}});
    return end;
  }
  DateWord word{Is::number, static_cast<int>(parse_integer(digits).value_or(0))};
  if (rest.starts_with("年") || rest.starts_with("月") || rest.starts_with("日")) {
    if (rest.starts_with("月") && word.value >= 1 && word.value <= 12) word.is = Is::month;
    if (out.empty() || out.back().range.end != begin || out.back().is == Is::other)
      out.push_back({Is::preposition, 0, {begin, begin}});
    end += std::string_view("年").size();
  } else if (rest.starts_with("st") || rest.starts_with("nd") || rest.starts_with("rd") ||
             rest.starts_with("th")) {
    end += 2;
  } else if (letter_length(text, end) > 0) {
    word.is = Is::other;
  }
  word.range = {begin, end};
  out.push_back(word);
  return end;
}

std::size_t scan_other(std::string_view text, std::size_t begin, std::vector<DateWord>& out) {
  const std::string_view rest = text.substr(begin);
  // German writes "3. März", but any other full stop ends the sentence.
  const bool follows_number = !out.empty() && out.back().is == Is::number && out.back().value < 32;
  if (rest[0] == ' ' || rest[0] == ',' || rest[0] == '-' || (rest[0] == '.' && follows_number))
    return begin + 1;
  if (static_cast<unsigned char>(rest[0]) >= 0x80) {
    for (const auto& [chinese, english] : kChinese) {
      if (!rest.starts_with(chinese)) continue;
      for (const auto word : std::views::split(english, ' '))
        out.push_back(look_up(std::string_view(word), {begin, begin + chinese.size()}));
      return begin + chinese.size();
    }
  }
  std::size_t end = begin;
  next_character(text, end);
  out.push_back({.range = {begin, end}});
  return end;
}

}  // namespace

std::vector<DateWord> date_words_in(std::string_view text) {
  std::vector<DateWord> words;
  words.reserve(text.size() / 4);
  for (std::size_t at = 0; at < text.size();) {
    if (letter_length(text, at) > 0) {
      at = scan_letters(text, at, words);
    } else if (is_digit(text[at])) {
      at = scan_digits(text, at, words);
    } else {
      at = scan_other(text, at, words);
    }
  }
  return words;
}

bool tells_time(std::string_view word) {
  if (word.size() == 4 && (word.starts_with("19") || word.starts_with("20")))
    return std::ranges::all_of(word, is_digit);
  if (!is_ascii(word) && (word == "月" || std::ranges::any_of(kChinese, [&](const Phrase& phrase) {
                            return word.size() > 3 && phrase.chinese.ends_with(word);
                          })))
    return true;
  const Is is = look_up(word).is;
  return (is >= Is::month && is <= Is::named_day) || is == Is::ago;
}

bool is_spelled_number(std::string_view word) {
  const DateWord found = look_up(word);
  return found.is == Is::number && found.value > 1;
}

}  // namespace keepstone
