#include "base/id.h"

#include <algorithm>

#include "base/text.h"

namespace keepstone {
namespace {

constexpr std::string_view kAlphabet = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
constexpr std::size_t kBriefLength = 10;

using Wide = unsigned __int128;

}  // namespace

Id Id::generate(const Effects& effects) {
  Id id{effects.random<16>()};
  auto time = static_cast<std::uint64_t>(effects.now());
  for (std::size_t i = 6; i-- > 0; time >>= 8) id.bytes[i] = static_cast<std::uint8_t>(time);
  return id;
}

std::optional<Id> Id::parse(std::string_view text) {
  if (text.size() != kTextLength || text.front() > '7') return std::nullopt;
  Wide value = 0;
  for (const char c : text) {
    const std::size_t digit = kAlphabet.find(c);
    if (digit == std::string_view::npos) return std::nullopt;
    value = (value << 5) | digit;
  }
  Id id;
  for (std::size_t i = 16; i-- > 0; value >>= 8) id.bytes[i] = static_cast<std::uint8_t>(value);
  return id;
}

std::string Id::text() const {
  Wide value = 0;
  for (const std::uint8_t byte : bytes) value = (value << 8) | byte;
  std::string text(kTextLength, '0');
  for (std::size_t i = kTextLength; i-- > 0; value >>= 5) {
    text[i] = kAlphabet[static_cast<std::size_t>(value & 31)];
  }
  return text;
}

std::string Id::brief() const { return std::string(brief_id(text())); }

std::string_view brief_id(std::string_view id) {
  return id.substr(id.size() - std::min(id.size(), kBriefLength));
}

std::optional<std::string> id_suffix(std::string_view typed) {
  std::string suffix(trim(typed));
  if (suffix.empty() || suffix.size() > Id::kTextLength) return std::nullopt;
  for (char& c : suffix) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
    if (c == 'O') c = '0';
    if (c == 'I' || c == 'L') c = '1';
    if (!kAlphabet.contains(c)) return std::nullopt;
  }
  return suffix;
}

}  // namespace keepstone
