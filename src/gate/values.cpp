// `values_in` of gate/words.h.

#include <algorithm>
#include <array>
#include <optional>
#include <ranges>

#include "base/result.h"
#include "gate/vocabulary.h"
#include "gate/words.h"

namespace keepstone {
namespace {

using Kind = Value::Kind;

constexpr std::string_view kMonths =
    "january february march april may june july august september october november december";

std::optional<int> place_in(std::string_view word, std::string_view list) {
  if (!is_among(word, list)) return std::nullopt;
  int place = 0;
  for (const auto each : std::views::split(list, ' ')) {
    if (std::string_view(each) == word) break;
    ++place;
  }
  return place;
}

std::string month_called(std::string_view start, int number = 0) {
  for (const auto month : std::views::split(kMonths, ' ')) {
    const std::string_view name(month);
    if (start.empty() ? --number == 0 : name.starts_with(start)) return std::string(name);
  }
  return {};
}

std::optional<int> spelled(std::string_view word) {
  if (const auto small = place_in(word,
                                  "zero one two three four five six seven eight nine ten eleven "
                                  "twelve thirteen fourteen fifteen sixteen seventeen eighteen "
                                  "nineteen"))
    return small;
  if (const auto tens = place_in(word, "twenty thirty forty fifty sixty seventy eighty ninety"))
    return (*tens + 2) * 10;
  if (const auto ordinal = place_in(word,
                                    "first second third fourth fifth sixth seventh eighth ninth "
                                    "tenth eleventh twelfth thirteenth fourteenth fifteenth "
                                    "sixteenth seventeenth eighteenth nineteenth twentieth"))
    return *ordinal + 1;
  if (word == "thirtieth") return 30;
  return std::nullopt;
}

double multiplier(std::string_view word) {
  if (word == "dozen") return 12;
  if (word == "hundred") return 100;
  if (is_among(word, "thousand k grand")) return 1e3;
  if (word == "million") return 1e6;
  return word == "billion" ? 1e9 : 0;
}

std::optional<double> in_digits(std::string text) {
  if (text.front() < '0' || text.front() > '9') return std::nullopt;
  while (text.back() > '9') text.pop_back();
  if (text.ends_with(":00")) text.resize(text.size() - 3);
  // A comma before three digits groups them. Any other is a decimal comma.
  if (const auto comma = text.find(','); comma != std::string::npos) {
    if (text.find_first_not_of("0123456789", comma + 1) == comma + 4 || text.size() == comma + 4)
      std::erase(text, ',');
    std::ranges::replace(text, ',', '.');
  }
  return parse_number(text);
}

class ValueReader {
 public:
  explicit ValueReader(std::span<const Word> words) : words_(words) {}

  std::vector<Value> read() && {
    for (std::size_t i = 0; i < words_.size();) {
      const std::size_t before = values_.size();
      if (!read_calendar(i)) read_number(i);
      i = values_.size() > before ? values_.back().end : i + 1;
    }
    return std::move(values_);
  }

 private:
  [[nodiscard]] std::string_view at(std::size_t i) const {
    return i < words_.size() ? std::string_view(words_[i].text) : std::string_view();
  }

  [[nodiscard]] bool is_beside_digits(std::size_t i) const {
    const auto is_digits = [&](std::size_t k) {
      return !at(k).empty() && in_digits(words_[k].text);
    };
    return is_digits(i - 1) || is_digits(i + 1);
  }

  bool add(Kind kind, std::string_view text, std::size_t first, std::size_t length = 1) {
    values_.push_back({kind, std::string(text), first, first + length});
    return true;
  }

  bool read_calendar(std::size_t i) {
    std::string_view word = at(i);
    const bool follows_preposition =
        is_among(at(i - 1), "in of since until by last next this from");
    if (is_among(word, "may march") && !follows_preposition && !is_beside_digits(i) &&
        (!words_[i].is_capitalised || words_[i].after == '.'))
      return false;
    if (is_calendar_name(word) || (is_among(word, "jan mar jun jul") && is_beside_digits(i))) {
      if (word.ends_with("days")) word.remove_suffix(1);
      return word.ends_with("day") ? add(Kind::weekday, word, i)
                                   : add(Kind::month, month_called(word), i);
    }
    if (is_among(word, "summer winter autumn spring")) return add(Kind::season, word, i);
    if (word == "fall" && (follows_preposition || at(i - 1) == "the"))
      return add(Kind::season, "autumn", i);
    if (is_among(word, "yesterday today tomorrow tonight"))
      return add(Kind::relative_time, word, i);
    if (is_among(word, "last next this") && is_among(at(i + 1), "week weekend month year night"))
      return add(Kind::relative_time, fmt("{} {}", word, at(i + 1)), i, 2);
    if (word.size() != 10 || word[4] != '-' || word[7] != '-') return false;
    const auto month = static_cast<int>(parse_integer(word.substr(5, 2)).value_or(0));
    add(Kind::number, word.substr(0, 4), i);
    add(Kind::month, month_called("", month), i);
    return add(Kind::number, word.substr(word[8] == '0' ? 9 : 8), i);
  }

  [[nodiscard]] bool is_no_number(std::size_t i) const {
    if (is_among(at(i), "first second"))
      return !is_calendar_name(at(i - 1)) && (at(i + 1) != "of" || !is_calendar_name(at(i + 2)));
    if (at(i) != "one" || multiplier(at(i + 1)) > 0 || at(i - 1) == "at") return false;
    return at(i + 1).empty() || words_[i + 1].after != 0 || is_function_word(at(i + 1)) ||
           at(i + 1) == "day" || is_among(at(i - 1), "the this that no which new a");
  }

  void read_number(std::size_t i) {
    if (is_no_number(i)) return;
    if (is_among(at(i), "twice noon")) {
      add(Kind::number, at(i) == "twice" ? "2" : "12", i);
      return;
    }
    std::optional<double> part = in_digits(words_[i].text);
    if (!part && at(i).front() >= '0' && at(i).front() <= '9') {
      add(Kind::number, at(i).substr(at(i).starts_with('0') ? 1 : 0), i);
      return;
    }
    if (!part) part = spelled(at(i));
    if (!part && at(i).size() > 1 && at(i) != "grand" && multiplier(at(i)) > 0)
      part = multiplier(at(i));
    if (!part) return;
    double total = 0;
    std::size_t end = i + 1;
    for (; end < words_.size() && (words_[end].after == 0 || words_[end].after == '-'); ++end) {
      const double times = multiplier(at(end));
      const bool takes_and = multiplier(at(end - 1)) >= 100 && at(end) == "and";
      const std::optional<int> more = spelled(at(takes_and ? end + 1 : end));
      const bool follows_tens = spelled(at(end - 1)).value_or(0) >= 20;
      if (times >= 1e3) {
        total += std::exchange(*part, 0) * times;
      } else if (times > 0) {
        *part *= times;
      } else if (more && (multiplier(at(end - 1)) >= 100 || (follows_tens && *more < 10))) {
        *part += *more;
        if (takes_and) ++end;
      } else {
        break;
      }
    }
    add(Kind::number, fmt("{:.15g}", total + *part), i, end - i);
  }

  std::span<const Word> words_;
  std::vector<Value> values_;
};

}  // namespace

std::vector<Value> values_in(std::span<const Word> words) { return ValueReader(words).read(); }

}  // namespace keepstone
