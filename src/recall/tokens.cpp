#include "recall/tokens.h"

#include <algorithm>

namespace keepstone {
namespace {

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_letter(char c) { return is_lower(c) || (c >= 'A' && c <= 'Z'); }
bool is_in_word(char c) { return is_letter(c) || (c >= '0' && c <= '9'); }

/// A common word is one token. An id falls into much smaller pieces, and each digit may be one.
std::int64_t count_in_word(std::string_view word) {
  const auto length = std::ssize(word);
  const bool is_plain = is_letter(word.front()) && std::ranges::all_of(word.substr(1), is_lower);
  if (is_plain) return (length + 5) / 6;
  const auto letters = std::ranges::count_if(word, is_letter);
  return (length - letters) + (((3 * letters) + 3) / 4);
}

}  // namespace

std::int64_t count_tokens(std::string_view text) {
  std::int64_t tokens = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const auto byte = static_cast<unsigned char>(rest.front());
    const auto word =
        static_cast<std::size_t>(std::ranges::find_if_not(rest, is_in_word) - rest.begin());
    if (word > 0) {
      tokens += count_in_word(rest.substr(0, word));
    } else if (byte >= 0xE0) {
      tokens += byte >= 0xF0 ? 3 : 2;
    } else if (byte >= 0xC0 || (byte < 0x80 && byte != ' ') || rest.starts_with("  ")) {
      ++tokens;
    }
    at += std::max<std::size_t>(word, 1);
  }
  return tokens;
}

}  // namespace keepstone
