#include "memory/traits.h"

#include <algorithm>

namespace keepstone {
namespace {

std::uint8_t share_asking(std::string_view text) {
  constexpr std::string_view kWideMark = "？";
  if (!text.contains('?') && !text.contains(kWideMark)) return 0;
  std::size_t asking = 0;
  std::size_t sentence = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    // A mark inside a word is part of an address or of code.
    const bool ends_word = rest.size() == 1 || std::string_view(" \n\r?!\")").contains(rest[1]);
    const bool asks = (rest[0] == '?' && ends_word) || rest.starts_with(kWideMark);
    if (asks) asking += at + 1 - sentence;
    if (asks || rest[0] == '\n' || ((rest[0] == '.' || rest[0] == '!') && ends_word) ||
        rest.starts_with("。"))
      sentence = at + 1;
  }
  return static_cast<std::uint8_t>(((asking * UINT8_MAX) + text.size() - 1) / text.size());
}

bool is_name(std::string_view text, ByteRange word) {
  const auto is_lower = [&](std::size_t at) { return text[at] >= 'a' && text[at] <= 'z'; };
  if (text[word.begin] < 'A' || text[word.begin] > 'Z' || word.end - word.begin < 2) return false;
  const std::size_t gap = word.begin > 0 && text[word.begin - 1] == '"' ? 2 : 1;
  return word.begin > gap && text[word.begin - gap] == ' ' && is_lower(word.begin - gap - 1);
}

}  // namespace

Traits traits_of(std::string_view text, std::span<const Token> tokens,
                 std::optional<Time> said_at) {
  Traits traits{.asking = share_asking(text)};
  for (const Token& token : tokens) {
    traits.cues |= 1U << std::to_underlying(token.cue);
    if (traits.names < UINT8_MAX && is_name(text, token.range)) ++traits.names;
  }
  if (!said_at || !traits.has(Cue::time)) return traits;
  if (const std::vector<Period> periods = periods_in(text, day_of(*said_at)); !periods.empty()) {
    traits.mentioned_first = periods.front().first;
    traits.mentioned_days = static_cast<std::uint16_t>(
        std::min<Day>(periods.front().last - periods.front().first + 1, UINT16_MAX));
  }
  return traits;
}

}  // namespace keepstone
