#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace keepstone {

/// Bytes `begin` up to, not including, `end` of some text.
struct ByteRange {
  std::size_t begin = 0;
  std::size_t end = 0;

  [[nodiscard]] std::string_view of(std::string_view text) const {
    return text.substr(begin, end - begin);
  }
  friend auto operator<=>(const ByteRange&, const ByteRange&) = default;
};

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

/// Reads the character at `at` and moves past it. Bad UTF-8 reads as U+FFFD.
char32_t next_character(std::string_view text, std::size_t& at);
void append_character(std::string& text, char32_t character);

/// The start of the character that holds byte `at`.
[[nodiscard]] std::size_t character_start(std::string_view text, std::size_t at);

[[nodiscard]] inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] bool is_ascii(std::string_view text);
[[nodiscard]] bool is_utf8(std::string_view text);

/// Valid UTF-8 with no NUL: bad bytes become U+FFFD and NULs are dropped.
[[nodiscard]] std::string well_formed(std::string_view text);

/// Unicode NFKC case folding: text that differs only in case or width folds to the same bytes.
[[nodiscard]] std::string fold_case(std::string_view text);

/// `fold_case`, less the accents that people leave out when they type: é to e, ø to o.
[[nodiscard]] std::string fold_accents(std::string_view text);
/// Unicode NFC: a letter and its accent become one character.
[[nodiscard]] std::string compose_accents(std::string_view text);

/// With typographic apostrophes, quotes and dashes as a keyboard types them.
[[nodiscard]] std::string straighten_punctuation(std::string text);

/// Without white space at either end, no-break spaces included.
[[nodiscard]] std::string_view trim(std::string_view text);

/// Trimmed, with each run of white space made one space.
[[nodiscard]] std::string collapse_space(std::string_view text);

/// Nothing unless the whole text is the number.
[[nodiscard]] std::optional<std::int64_t> parse_integer(std::string_view text);
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

/// "12,345".
[[nodiscard]] std::string with_commas(std::int64_t number);

/// "1 message", "2,000 messages".
[[nodiscard]] std::string counted(std::int64_t count, std::string_view noun);

/// "133 MB".
[[nodiscard]] std::string format_size(std::int64_t bytes);

template <class Strings>
[[nodiscard]] std::string join(const Strings& parts, std::string_view separator) {
  std::string joined;
  bool first = true;
  for (const auto& part : parts) {
    if (!first) joined += separator;
    joined += part;
    first = false;
  }
  return joined;
}

/// The choice that `typed` is probably a slip for, if any is close.
[[nodiscard]] std::optional<std::string_view> closest(std::string_view typed,
                                                      std::span<const std::string_view> choices);

}  // namespace keepstone
