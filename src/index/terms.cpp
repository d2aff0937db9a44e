#include "index/terms.h"

#include <keepstone_bridge.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <utility>

#include "base/date_words.h"
#include "index/english.h"

namespace keepstone {
namespace {

constexpr std::size_t kKnownWords = 1 << 15;
constexpr std::size_t kLongestStemmedWord = 40;

enum class Sort : std::uint8_t {
  separator,
  lower,
  upper,
  digit,
  underscore,
  /// Belongs to the character before it.
  mark,
  /// Of a script without spaces, and able to be a word alone.
  ideograph,
  /// Of a script without spaces.
  syllable,
  emoji,
  flag_letter,
};

Sort sort_of_letter(UChar32 c) {
  UErrorCode status = U_ZERO_ERROR;
  switch (uscript_getScript(c, &status)) {
    case USCRIPT_HAN:
    case USCRIPT_HANGUL: return Sort::ideograph;
    case USCRIPT_HIRAGANA:
    case USCRIPT_KATAKANA:
    case USCRIPT_THAI:
    case USCRIPT_LAO:
    case USCRIPT_KHMER:
    case USCRIPT_MYANMAR: return Sort::syllable;
    default: break;
  }
  const auto letter = static_cast<char32_t>(c);
  if (letter == U'ー' || letter == U'ｰ') return Sort::syllable;
  if (letter == U'ﾞ' || letter == U'ﾟ') return Sort::mark;
  return u_isupper(c) != 0 ? Sort::upper : Sort::lower;
}

Sort sort_beyond_ascii(UChar32 c) {
  const auto has = [c](UProperty property) { return u_hasBinaryProperty(c, property) != 0; };
  const auto category = static_cast<std::uint32_t>(U_GET_GC_MASK(c));
  if ((category & (U_GC_L_MASK | U_GC_NL_MASK)) != 0) return sort_of_letter(c);
  if ((category & U_GC_ND_MASK) != 0) return Sort::digit;
  // A soft hyphen or a joiner is invisible, and must not break its word.
  if ((category & U_GC_M_MASK) != 0 || c == 0xAD || has(UCHAR_JOIN_CONTROL)) return Sort::mark;
  if (has(UCHAR_REGIONAL_INDICATOR)) return Sort::flag_letter;
  return has(UCHAR_EXTENDED_PICTOGRAPHIC) ? Sort::emoji : Sort::separator;
}

/// Reads the character at `at` and moves past it.
inline Sort next_sort(std::string_view text, std::size_t& at) {
  if (at >= text.size()) return Sort::separator;
  const auto c = static_cast<unsigned char>(text[at]);
  if (c >= 0x80) return sort_beyond_ascii(static_cast<UChar32>(next_character(text, at)));
  ++at;
  if (c >= 'a' && c <= 'z') return Sort::lower;
  if (c >= 'A' && c <= 'Z') return Sort::upper;
  if (c >= '0' && c <= '9') return Sort::digit;
  return c == '_' ? Sort::underscore : Sort::separator;
}

Sort sort_at(std::string_view text, std::size_t at) { return next_sort(text, at); }

bool is_in_word(Sort sort) { return sort >= Sort::lower && sort <= Sort::mark; }
bool is_unspaced(Sort sort) { return sort == Sort::ideograph || sort == Sort::syllable; }

/// Whether a capital starts a new part of an identifier: parse|Config, HTTP|Server, but not URLs.
bool starts_part(Sort before, std::string_view text, std::size_t after) {
  if (before == Sort::lower || before == Sort::digit) return true;
  return before == Sort::upper && next_sort(text, after) == Sort::lower &&
         sort_at(text, after) == Sort::lower;
}

/// The length of the "++" or "#" that makes C++ and C# more than the letter C.
std::size_t language_suffix(std::string_view text, ByteRange word) {
  if (word.end - word.begin != 1 || sort_at(text, word.begin) == Sort::digit) return 0;
  const std::string_view rest = text.substr(word.end);
  if (rest.starts_with("++")) return 2;
  return rest.starts_with('#') && !is_in_word(sort_at(rest, 1)) ? 1 : 0;
}

Cue cue_of(std::string_view word) {
  if (is_first_person(word)) return Cue::first_person;
  if (tells_time(word)) return Cue::time;
  const bool has_digit = !word.empty() && word.front() >= '0' && word.front() <= '9';
  return has_digit || is_spelled_number(word) ? Cue::number : Cue::none;
}

}  // namespace

std::vector<Token> Analyzer::tokens(std::string_view text) {
  std::vector<Token> out;
  out.reserve(text.size() / 4);
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t begin = at;
    const Sort sort = next_sort(text, at);
    if (sort == Sort::lower || sort == Sort::upper || sort == Sort::digit) {
      at = scan_word(text, begin, out);
    } else if (is_unspaced(sort)) {
      at = scan_unspaced(text, begin, out);
    } else if (sort == Sort::emoji || sort == Sort::flag_letter) {
      if (sort == Sort::flag_letter && sort_at(text, at) == Sort::flag_letter) next_sort(text, at);
      emit(text, {begin, at}, out);
    }
  }
  return out;
}

std::size_t Analyzer::scan_word(std::string_view text, std::size_t begin, std::vector<Token>& out) {
  std::size_t part = begin;
  std::size_t end = begin;
  Sort before = Sort::separator;
  for (std::size_t at = begin, after = begin;; at = after) {
    const Sort sort = next_sort(text, after);
    if (!is_in_word(sort)) break;
    if (sort != Sort::underscore) {
      if (before == Sort::underscore || (sort == Sort::upper && starts_part(before, text, after))) {
        emit(text, {part, end}, out);
        part = at;
      }
      end = after;
    }
    if (sort != Sort::mark || before == Sort::underscore) before = sort;
  }
  if (part != begin) emit(text, {part, end}, out);
  end += language_suffix(text, {begin, end});
  emit(text, {begin, end}, out);
  return end;
}

std::size_t Analyzer::scan_unspaced(std::string_view text, std::size_t begin,
                                    std::vector<Token>& out) {
  std::size_t previous = begin;
  for (std::size_t at = begin;;) {
    std::size_t after = at;
    const Sort sort = next_sort(text, after);
    if (!is_unspaced(sort)) return at;
    while (sort_at(text, after) == Sort::mark) next_sort(text, after);
    const bool is_alone = at == begin && !is_unspaced(sort_at(text, after));
    if (at != begin) emit(text, {previous, after}, out);
    if (sort == Sort::ideograph || is_alone) emit(text, {at, after}, out);
    previous = std::exchange(at, after);
  }
}

void Analyzer::emit(std::string_view text, ByteRange range, std::vector<Token>& out) {
  const std::string_view written = range.of(text);
  Known word;
  if (written.size() > word.word.size()) {
    word.term = term_for(written);
  } else {
    known_.resize(kKnownWords);
    written.copy(word.word.data(), written.size());
    Known& slot = known_[std::hash<std::string_view>()(written) % kKnownWords];
    if (slot.word != word.word) slot = {word.word, term_for(written)};
    word.term = slot.term;
  }
  out.push_back({word.term.tag, range, word.term.is_stop_word, word.term.cue});
}

Analyzer::Term Analyzer::term_for(std::string_view written) const {
  std::string word = fold_accents(written);
  std::erase(word, '_');
  const Cue cue = cue_of(is_ascii(written) ? word : fold_case(written));
  if (word.size() > kLongestStemmedWord || !is_ascii(word)) return {tagger_(word), false, cue};
  const bool is_stop = is_stop_word(word);
  word = std::string(regular_form(word));
  if (const auto length = ks_stem_english(word.data(), word.size()); length > 0) {
    word.resize(static_cast<std::size_t>(length));
  }
  return {tagger_(word), is_stop, cue};
}

std::optional<Tag> Analyzer::name_term(std::string_view name) {
  std::optional<Token> first;
  for (const Token& token : tokens(name)) {
    if (!first || (token.range.begin == first->range.begin && token.range.end > first->range.end))
      first = token;
  }
  if (!first || first->is_stop_word) return std::nullopt;
  return first->term;
}

std::vector<Tag> Analyzer::query_terms(std::string_view query) {
  const std::vector<Token> all = tokens(query);
  const bool only_stop_words = std::ranges::all_of(all, &Token::is_stop_word);
  std::vector<Tag> terms;
  for (const Token& token : all) {
    if (only_stop_words || !token.is_stop_word) {
      terms.push_back(token.term);
    }
  }
  std::ranges::sort(terms);
  terms.erase(std::ranges::unique(terms).begin(), terms.end());
  return terms;
}

}  // namespace keepstone
