#include "log/recovery_key.h"

#include <cctype>

#include "base/storage_key.h"

namespace keepstone {
namespace {

/// Crockford's base 32.
constexpr std::string_view kRecoveryDigits = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
constexpr std::size_t kRecoveryGroup = 7;

/// 280 bits: a whole number of digits.
std::string with_check(const Secret& key) {
  return fmt("{}{}", bytes_of(key), bytes_of(id_of_key(key)).substr(0, 3));
}

}  // namespace

std::string recovery_key_of(const Secret& key) {
  std::string text;
  unsigned waiting = 0;
  unsigned bits = 0;
  for (const char byte : with_check(key)) {
    waiting = waiting << 8 | static_cast<std::uint8_t>(byte);
    for (bits += 8; bits >= 5; bits -= 5) {
      if (text.size() % (kRecoveryGroup + 1) == kRecoveryGroup) text += '-';
      text += kRecoveryDigits[waiting >> (bits - 5) & 31];
    }
  }
  return text;
}

std::optional<Secret> read_recovery_key(std::string_view typed) {
  std::string bytes;
  unsigned waiting = 0;
  unsigned bits = 0;
  for (const char each : typed) {
    auto letter = static_cast<char>(std::toupper(static_cast<unsigned char>(each)));
    if (std::string_view("- \t\r\n").contains(letter)) continue;
    if (letter == 'I' || letter == 'L') letter = '1';
    const std::size_t digit = kRecoveryDigits.find(letter == 'O' ? '0' : letter);
    if (digit == std::string_view::npos) return std::nullopt;
    waiting = waiting << 5 | static_cast<unsigned>(digit);
    for (bits += 5; bits >= 8; bits -= 8) bytes += static_cast<char>(waiting >> (bits - 8));
  }
  const auto key = to_fixed<32>(bytes.substr(0, 32));
  return key && bits == 0 && with_check(*key) == bytes ? key : std::nullopt;
}

}  // namespace keepstone
