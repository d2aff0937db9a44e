#include "base/text.h"

#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <vector>

#include "base/bytes.h"
#include "base/result.h"

namespace keepstone {
namespace {

std::string normalised(const icu::Normalizer2* (*form)(UErrorCode&), std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normaliser = form(status);
  invariant(normaliser != nullptr);
  std::string out;
  icu::StringByteSink<std::string> sink(&out, static_cast<std::int32_t>(text.size()));
  normaliser->normalizeUTF8(0, text, sink, nullptr, status);
  return out;
}

/// Marks that writers treat as optional. Indic vowel signs and kana voicing marks are not.
bool is_optional_mark(char32_t c) {
  const bool european = c >= 0x0300 && c <= 0x036F;
  const bool hebrew_or_arabic =
      c >= 0x0591 && c <= 0x06ED && u_charType(static_cast<UChar32>(c)) == U_NON_SPACING_MARK;
  return european || hebrew_or_arabic;
}

/// Letters whose stroke or ligature Unicode does not treat as an accent.
std::string_view plain_spelling(char32_t c) {
  switch (c) {
    case U'ø': return "o";
    case U'ł': return "l";
    case U'đ':
    case U'ð': return "d";
    case U'ħ': return "h";
    case U'ı': return "i";
    case U'æ': return "ae";
    case U'œ': return "oe";
    case U'þ': return "th";
    default: return {};
  }
}

bool is_space(char32_t c) { return u_isUWhiteSpace(static_cast<UChar32>(c)) != 0; }

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = j;
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == to[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, replaced}));
    }
  }
  return row.back();
}

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number value{};
  const char* const end = std::to_address(text.end());
  const auto [stop, fault] = std::from_chars(std::to_address(text.begin()), end, value);
  return fault == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

}  // namespace

char32_t next_character(std::string_view text, std::size_t& at) {
  const std::uint8_t* bytes = octets_of(text).data();
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(bytes, at, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions)
  return static_cast<char32_t>(character);
}

void append_character(std::string& text, char32_t character) {
  Bytes<U8_MAX_LENGTH> bytes{};
  std::size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, character);
  text.append(bytes_of(bytes).substr(0, length));
}

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && U8_IS_TRAIL(text[at])) --at;
  return at;
}

bool is_ascii(std::string_view text) {
  const auto octets = octets_of(text);
  return std::reduce(octets.begin(), octets.end(), std::uint8_t{0}, std::bit_or()) < 0x80;
}

bool is_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    if (next_character(text, at) == kReplacementCharacter &&
        text.substr(start, at - start) != "\uFFFD") {
      return false;
    }
  }
  return true;
}

std::string well_formed(std::string_view text) {
  if (!text.contains('\0') && is_utf8(text)) return std::string(text);
  std::string clean;
  for (std::size_t at = 0; at < text.size();) {
    if (const char32_t c = next_character(text, at); c != 0) append_character(clean, c);
  }
  return clean;
}

std::string fold_case(std::string_view text) {
  if (!is_ascii(text)) return normalised(icu::Normalizer2::getNFKCCasefoldInstance, text);
  std::string folded(text);
  for (char& c : folded) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return folded;
}

std::string fold_accents(std::string_view text) {
  if (is_ascii(text)) return fold_case(text);
  const std::string apart = normalised(icu::Normalizer2::getNFDInstance, fold_case(text));
  std::string bare;
  for (std::size_t at = 0; at < apart.size();) {
    const char32_t c = next_character(apart, at);
    if (const std::string_view plain = plain_spelling(c); !plain.empty()) {
      bare += plain;
    } else if (!is_optional_mark(c)) {
      append_character(bare, c);
    }
  }
  return compose_accents(bare);
}

std::string compose_accents(std::string_view text) {
  return normalised(icu::Normalizer2::getNFCInstance, text);
}

std::string straighten_punctuation(std::string text) {
  if (is_ascii(text)) return text;
  std::string straight;
  for (std::size_t at = 0; at < text.size();) {
    char32_t c = next_character(text, at);
    if ((c >= U'‘' && c <= U'‛') || c == U'ʼ') c = '\'';
    if (c >= U'“' && c <= U'‟') c = '"';
    if (c >= U'‐' && c <= U'―') c = '-';
    append_character(straight, c);
  }
  return straight;
}

std::string_view trim(std::string_view text) {
  while (!text.empty()) {
    std::size_t after = 0;
    if (!is_space(next_character(text, after))) break;
    text.remove_prefix(after);
  }
  while (!text.empty()) {
    const std::size_t start = character_start(text, text.size() - 1);
    std::size_t after = start;
    if (!is_space(next_character(text, after)) || after != text.size()) break;
    text = text.substr(0, start);
  }
  return text;
}

std::string collapse_space(std::string_view text) {
  text = trim(text);
  std::string collapsed;
  collapsed.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    if (!is_space(next_character(text, at))) {
      collapsed.append(text, start, at - start);
    } else if (!collapsed.ends_with(' ')) {
      collapsed += ' ';
    }
  }
  return collapsed;
}

std::optional<std::int64_t> parse_integer(std::string_view text) {
  return parse_whole<std::int64_t>(text);
}

std::optional<double> parse_number(std::string_view text) {
  const auto number = parse_whole<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string with_commas(std::int64_t number) {
  std::string digits = std::to_string(number);
  const std::size_t sign = number < 0 ? 1 : 0;
  for (std::size_t end = digits.size(); end > 3 + sign; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt("{} {}{}", with_commas(count), noun, count == 1 ? "" : "s");
}

std::string format_size(std::int64_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size >= 1e9) return fmt("{:.1f} GB", size / 1e9);
  if (size >= 1e6) return fmt("{:.0f} MB", size / 1e6);
  return size >= 1e3 ? fmt("{:.0f} kB", size / 1e3) : counted(bytes, "byte");
}

std::optional<std::string_view> closest(std::string_view typed,
                                        std::span<const std::string_view> choices) {
  std::optional<std::string_view> best;
  std::size_t best_distance = typed.size() < 4 ? 2 : 3;
  for (const std::string_view choice : choices) {
    if (const std::size_t distance = edit_distance(typed, choice); distance < best_distance) {
      best = choice;
      best_distance = distance;
    }
  }
  return best;
}

}  // namespace keepstone
