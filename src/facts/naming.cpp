#include "facts/naming.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "facts/annotate.h"
#include "gate/vocabulary.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestName = 80;

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small(char c) { return c >= 'a' && c <= 'z'; }

bool is_contraction(std::string_view written) {
  return written.empty() || written.starts_with('\'') || written.starts_with("’");
}

void extend(Tagged& word, std::size_t end, std::string_view text) {
  word.range.end = end;
  word.text = fold_accents(word.range.of(text));
}

/// "Co-worker", "Node.js", "H&M", "S3" and "C++" are one word each.
std::vector<Tagged> compounds_of(std::string_view text) {
  std::vector<Tagged> words;
  for (Word& word : words_of(text)) {
    if (!words.empty() && !is_contraction(word.range.of(text)) &&
        !is_contraction(words.back().range.of(text)) &&
        words.back().range.end <= word.range.begin &&
        word.range.end - words.back().range.begin <= kLongestName) {
      const std::string_view gap = ByteRange{words.back().range.end, word.range.begin}.of(text);
      if (gap.empty() || (is_among(gap, "- _ .") && word.text != "i")) {
        extend(words.back(), word.range.end, text);
        continue;
      }
    }
    words.push_back({.text = std::move(word.text),
                     .range = word.range,
                     .after = word.after,
                     .is_capitalised = word.is_capitalised,
                     .part = word.is_name ? Speech::name : Speech::nothing});
    const std::string_view rest = text.substr(word.range.end);
    if (word.is_capitalised && (rest.starts_with("++") || rest.starts_with('#'))) {
      extend(words.back(), word.range.end + (rest.starts_with('#') ? 1 : 2), text);
      words.back().part = Speech::name;
    }
  }
  return words;
}

/// Where the quotation that opens just before `begin` closes. Zero if there is none.
std::size_t end_of_quotation(std::string_view text, std::size_t begin) {
  constexpr std::array<std::array<std::string_view, 2>, 4> kMarks = {
      {{"\"", "\""}, {"“", "”"}, {"'", "'"}, {"‘", "’"}}};
  const std::string_view inside = text.substr(begin, kLongestName);
  for (const auto& [open, close] : kMarks) {
    if (!text.substr(0, begin).ends_with(open)) continue;
    for (std::size_t at = inside.find(close); at != std::string_view::npos;
         at = inside.find(close, at + 1)) {
      const std::size_t next = at + close.size();
      if (next == inside.size() || !is_small(inside[next])) return begin + at;
    }
  }
  return 0;
}

/// How many of the first words are a quoted title. What somebody said has fewer capitals.
std::size_t title_length(std::span<const Tagged> words, std::string_view text) {
  if (!words.front().is_capitalised) return 0;
  const std::size_t end = end_of_quotation(text, words.front().range.begin);
  std::size_t length = 0;
  int capitals = 0;
  for (; length < words.size() && words[length].range.begin < end; ++length) {
    const Tagged& word = words[length];
    if (!is_function_word(word.text) && !is_contraction(word.range.of(text)))
      capitals += word.is_capitalised ? 1 : -1;
  }
  return capitals > 0 ? length : 0;
}

bool looks_ordinary(const Tagged& word) {
  constexpr auto kOrdinaryEndings = std::to_array<std::string_view>(
      {"tion", "sion", "ness", "ity", "ment", "ship", "ance", "ing", "ful", "ous", "ism"});
  std::string_view singular = word.text;
  if (singular.ends_with('s')) singular.remove_suffix(1);
  return !word.classes.is_empty() || !classes_of(singular).is_empty() ||
         std::ranges::any_of(kOrdinaryEndings,
                             [&](auto ending) { return singular.ends_with(ending); });
}

/// A capital at the start of a sentence proves nothing, so the next word must bear it out.
bool opens_with_name(const Tagged& word, const Tagged& next) {
  if (!word.is(Speech::name)) return false;
  if (next.after == 0 && next.is(Speech::name))
    return !word.is_past() && (word.text.size() <= 5 || !word.text.ends_with("ing")) &&
           !word.classes.has_any(
               {Lexical::verb, Lexical::interjection, Lexical::adverb, Lexical::time});
  if (looks_ordinary(word) || word.text.ends_with("-free")) return false;
  if (next.after != 0) return next.after == ',' && next.is("my our who");
  if (next.is("are were have")) return false;
  return next.is("'s and will can") || next.is_past() || next.text.ends_with('s') ||
         next.classes.has(Lexical::adverb);
}

bool is_name(std::span<const Tagged> words, std::size_t at, std::string_view text,
             std::span<const std::string> known_names) {
  const Tagged& word = words[at];
  const Tagged none;
  const Tagged& next = at + 1 < words.size() ? words[at + 1] : none;
  const Tagged& previous = at > 0 ? words[at - 1] : none;
  const std::string_view written = word.range.of(text);
  if (word.classes.has(Lexical::tool)) return true;
  if (written.size() < 2 || is_contraction(written) || word.is("diy tv ok pm id asap"))
    return false;
  if (!word.is_capitalised) {
    return (is_small(written[0]) && is_capital(written[1])) ||
           (word.classes.has(Lexical::place_name) && previous.is("in to from")) ||
           (previous.is("named") && !looks_ordinary(word) && !is_common_word(word.text));
  }
  if (word.classes.has(Lexical::place_name)) return true;
  if (word.classes.has(Lexical::interjection)) return false;
  if (word.classes.has(Lexical::demonym))
    return next.after != 0 || is_function_word(next.text) || next.is(Speech::name);
  if (word.classes.has(Lexical::time) || is_calendar_name(word.base)) {
    return word.is("april may june august summer") && word.after == 0 &&
           (previous.is("called named") || previous.classes.has(Lexical::kin));
  }
  const bool is_shouted = std::ranges::none_of(written, is_small) && is_ascii(written);
  if (is_shouted && !word.is("us") && (looks_ordinary(word) || is_common_word(word.text)))
    return false;
  if (!std::string_view(".:\"").contains(word.after)) return word.is(Speech::name);
  if (is_function_word(word.text)) return false;
  if (word.classes.has_any({Lexical::honorific, Lexical::place_word}) && next.is(Speech::name))
    return next.after == 0;
  return is_known_name(written, known_names) || opens_with_name(word, next) ||
         std::ranges::any_of(written.substr(1), is_capital);
}

/// How many of the words that follow `name` belong to it.
std::size_t continuation(const Tagged& name, std::span<const Tagged> rest, std::string_view text) {
  std::size_t length = 0;
  while (length < 2 && length < rest.size() && rest[length].after == 0 &&
         (rest[length].is("of de van von der da la") || rest[length].range.of(text) == "&" ||
          (length == 1 && rest[0].is("of") && rest[1].is("the"))))
    ++length;
  // "St. Mary's Church".
  if (rest.size() > 1 && rest[0].is("'s") &&
      rest[1].classes.has_any({Lexical::place_word, Lexical::organisation_word}))
    length = 1;
  if (length == rest.size() || !rest[length].is(Speech::name)) return 0;
  if (rest[length].range.end - name.range.begin > kLongestName) return 0;
  const bool is_initial = name.text.size() == 3 && name.text[1] == '.';
  return rest[length].after == 0 || is_initial ? length + 1 : 0;
}

std::vector<std::string> parts_of(std::string_view name) {
  std::vector<std::string> parts;
  for (Word& word : words_of(name)) {
    if (!is_among(word.text, "mr mrs ms dr prof")) parts.push_back(std::move(word.text));
  }
  return parts;
}

/// Each name is followed by its short forms.
constexpr std::string_view kNicknames =
    "abigail abby|alexander alex|alexandra alex|andrew andy|anthony tony|benjamin ben|"
    "catherine cathy kate|charles charlie|christopher chris|daniel dan danny|david dave|"
    "deborah deb debbie|edward ed eddie|elizabeth liz beth lizzie|james jim jimmy|"
    "jennifer jen jenny|joanna jo|joseph joe|katherine kate katie|margaret maggie|matthew matt|"
    "michael mike|nicholas nick|rebecca becky|richard rick|robert bob rob|stephen steve|"
    "steven steve|susan sue|thomas tom|william bill will";

bool is_nickname(std::string_view name, std::string_view full) {
  for (const auto range : std::views::split(kNicknames, '|')) {
    const std::string_view forms(range);
    const std::size_t space = forms.find(' ');
    if (forms.substr(0, space) == full && is_among(name, forms.substr(space + 1))) return true;
  }
  // Paul is not Paula, nor Ann Anna: a short form drops a syllable or two, and is no name itself.
  return name.size() >= 3 && name.size() <= 5 && full.size() >= name.size() + 3 &&
         full.starts_with(name) &&
         !is_among(name,
                   "ana ann anna eva eve jan john jose paul carl carol mari maria mark leo "
                   "eric julia lea mia");
}

}  // namespace

bool is_short_for(std::string_view name, std::string_view full) {
  if (name.size() > kLongestName || full.size() > kLongestName) return false;
  const std::vector<std::string> some = parts_of(name);
  const std::vector<std::string> all = parts_of(full);
  if (some.empty() || some.size() > all.size() || some == all) return false;
  if (std::ranges::contains(all, "'s")) return false;
  if (some.front() != all.front() && !is_nickname(some.front(), all.front())) return false;
  return std::ranges::all_of(some | std::views::drop(1), [&](const std::string& part) {
    return std::ranges::contains(all | std::views::drop(1), part);
  });
}

bool is_known_name(std::string_view name, std::span<const std::string> known_names) {
  return std::ranges::any_of(known_names, [&](const std::string& known) {
    return name == known ||
           (!name.empty() && known.starts_with(name[0]) && is_short_for(name, known));
  });
}

std::vector<Tagged> words_and_names(std::string_view text,
                                    std::span<const std::string> known_names) {
  std::vector<Tagged> words = compounds_of(text);
  for (Tagged& word : words) {
    word.classes = classes_of(word.text);
    word.base = word.text.ends_with("days") ? word.text.substr(0, word.text.size() - 1) : word.text;
  }
  for (std::size_t at = 0; at < words.size(); ++at) {
    Tagged& word = words[at];
    word.part = is_name(words, at, text, known_names) ? Speech::name : Speech::nothing;
    if (std::ranges::any_of(word.text.substr(0, 4), is_digit) && !word.is_capitalised)
      word.part = Speech::number;
  }

  std::vector<Tagged> joined;
  for (std::span<const Tagged> rest = words; !rest.empty();) {
    Tagged word = rest.front();
    std::size_t length = title_length(rest, text);
    word.is_title = length > 0;
    if (word.is_title) {
      word.part = Speech::name;
      if (word.after == '"') word.after = 0;
      extend(word, std::min(rest[length - 1].range.end, end_of_quotation(text, word.range.begin)),
             text);
    }
    length = std::max<std::size_t>(length, 1);
    while (word.is(Speech::name) && !word.is_title) {
      const std::size_t more = continuation(word, rest.subspan(length), text);
      if (more == 0) break;
      // Its last word says what a name is, unless its first does: "Bank of Japan", "Lake Como".
      length += more;
      const bool is_told = rest[1].is("of") || rest[0].is("lake mount mt") ||
                           rest[0].classes.has(Lexical::honorific);
      if (!is_told) word.classes = rest[length - 1].classes;
      if (rest[0].is("san santa los las")) word.classes.add(Lexical::place_name);
      extend(word, rest[length - 1].range.end, text);
    }
    if (!joined.empty() && joined.back().is_title && word.after == '"') word.after = 0;
    joined.push_back(std::move(word));
    rest = rest.subspan(length);
  }
  return joined;
}

}  // namespace keepstone
