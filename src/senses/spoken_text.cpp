#include "senses/spoken_text.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <ranges>
#include <vector>

#include "base/text.h"

namespace keepstone {
namespace {

bool is_shaped_like_an_id(std::string_view word) {
  constexpr std::size_t kBrief = 10;
  constexpr std::size_t kWhole = 26;
  return (word.size() == kBrief || word.size() == kWhole) && !word.contains(' ') &&
         word.find_first_not_of("0123456789ABCDEFGHJKMNPQRSTVWXYZ") == std::string_view::npos;
}

bool ends_a_spoken_sentence(std::string_view text) {
  while (!text.empty() && std::string_view("*_\")").contains(text.back())) text.remove_suffix(1);
  if (text.ends_with('?') || text.ends_with('!')) return true;
  if (!text.ends_with('.')) return false;
  const std::string_view word = text.substr(text.rfind(' ') + 1);
  const bool is_initial = word.size() == 2 && !is_digit(word.front());
  const bool is_list_number = word == trim(text) && is_digit(word.front());
  return !is_initial && !is_list_number &&
         !std::string_view(" Dr. Mr. Mrs. Ms. Prof. St. e.g. i.e. vs. ")
              .contains(fmt(" {} ", word));
}

/// Citations go, and a link keeps its words. A listener must still hear what was not verified.
std::string without_spoken_brackets(std::string_view text) {
  std::string plain;
  while (true) {
    const std::size_t open = text.find('[');
    const std::size_t close = text.find(']', open);
    if (close == std::string_view::npos) return plain + std::string(text);
    plain += text.substr(0, open);
    const std::string_view inside = text.substr(open + 1, close - open - 1);
    text.remove_prefix(close + 1);
    if (text.starts_with('(') && text.contains(')')) text.remove_prefix(text.find(')') + 1);
    if (inside == "unverified") {
      plain += " That is unverified. ";
    } else if (!is_shaped_like_an_id(inside)) {
      plain += inside;
    }
  }
}

/// Piper would read 2026-03-04 as numbers and dashes.
std::string with_a_spoken_date(std::string word) {
  constexpr auto kMonths = std::to_array<std::string_view>(
      {"January", "February", "March", "April", "May", "June", "July", "August", "September",
       "October", "November", "December"});
  constexpr std::string_view kShape = "0000-00-00";
  const auto date = std::ranges::search(
      word, kShape, [](char c, char shape) { return shape == '-' ? c == '-' : is_digit(c); });
  if (date.empty() || std::ranges::count_if(word, is_digit) != 8) return word;
  const std::string_view digits(date.begin(), date.end());
  const std::int64_t month = parse_integer(digits.substr(5, 2)).value_or(0);
  if (month < 1 || month > std::ssize(kMonths)) return word;
  const std::string said = fmt("{} {}, {}", kMonths[static_cast<std::size_t>(month - 1)],
                               parse_integer(digits.substr(8)).value_or(0), digits.substr(0, 4));
  return word.replace(date.begin(), date.end(), said);
}

std::string spoken_word(std::string word) {
  if (word.contains("http://") || word.contains("https://")) return "a link";
  std::erase_if(word, [](char c) { return std::string_view("*`~[]").contains(c); });
  const std::string_view bare = std::string_view(word).substr(0, word.find_first_of(".,;:?!)"));
  if (is_shaped_like_an_id(bare) && std::ranges::any_of(bare, is_digit) &&
      !std::ranges::all_of(bare, is_digit))
    return "the code on the screen" + word.substr(bare.size());
  std::ranges::replace_if(word, [](char c) { return c == '_' || c == '|'; }, ' ');
  return with_a_spoken_date(std::move(word));
}

std::string spoken_sentence(std::string_view written) {
  const std::string plain = collapse_space(without_spoken_brackets(written));
  std::vector<std::string> words;
  for (const auto part : std::views::split(plain, ' ')) {
    const std::string word(std::from_range, part);
    if (words.empty() && word.find_first_not_of("#>-+*=|:") == std::string::npos) continue;
    words.push_back(word == "*" ? "times" : spoken_word(word));
  }
  const std::string said = collapse_space(join(words, " "));
  const bool has_a_word = !is_ascii(said) || std::ranges::any_of(said, [](unsigned char c) {
    return std::isalnum(c) != 0;
  });
  return has_a_word ? said + "\n" : "";
}

}  // namespace

std::string SpokenText::add(std::string_view piece) {
  std::string said;
  for (const char byte : piece) {
    if (byte == '\n' || (byte == ' ' && !is_in_code_ && ends_a_spoken_sentence(sentence_))) {
      said += take_sentence();
    } else {
      sentence_ += byte;
    }
  }
  return said;
}

std::string SpokenText::take_sentence() {
  const std::string written = std::exchange(sentence_, {});
  const std::string_view line = trim(written);
  if (line.starts_with("```") && !line.substr(3).contains("```")) {
    is_in_code_ = !is_in_code_;
    return is_in_code_ ? "The code is on the screen.\n" : "";
  }
  return is_in_code_ ? "" : spoken_sentence(line);
}

}  // namespace keepstone
