#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace keepstone {

/// Bytes of a fixed length. Bytes of any length are held in `std::string`.
template <std::size_t N>
using Bytes = std::array<std::uint8_t, N>;

template <class T>
[[nodiscard]] std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <std::size_t N>
[[nodiscard]] std::string_view bytes_of(const Bytes<N>& bytes) {
  return bytes_of(std::span<const std::uint8_t>(bytes));
}

[[nodiscard]] inline std::span<const std::uint8_t> octets_of(std::string_view bytes) {
  return {reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
}

/// Nothing unless `bytes` is exactly N long.
template <std::size_t N>
[[nodiscard]] std::optional<Bytes<N>> to_fixed(std::string_view bytes) {
  if (bytes.size() != N) return std::nullopt;
  Bytes<N> fixed{};
  std::ranges::copy(octets_of(bytes), fixed.begin());
  return fixed;
}

[[nodiscard]] std::string to_hex(std::string_view bytes);
[[nodiscard]] std::optional<std::string> from_hex(std::string_view text);
[[nodiscard]] std::string to_base64(std::string_view bytes);
[[nodiscard]] std::optional<std::string> from_base64(std::string_view text);

/// Appends an unsigned LEB128 number in its shortest form.
inline void put_number(std::string& out, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) out.push_back(static_cast<char>(number | 0x80));
  out.push_back(static_cast<char>(number));
}

/// Appends a zigzag-coded number.
void put_signed(std::string& out, std::int64_t number);

/// Appends a length, then the bytes.
void put_string(std::string& out, std::string_view bytes);

/// Reads what the `put_` functions wrote. After the first fault every read gives zero or nothing
/// and `ok()` stays false, so a caller checks once, at the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::uint64_t number() {
    if (rest_.empty() || static_cast<std::uint8_t>(rest_.front()) >= 0x80) return long_number();
    const auto value = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return value;
  }
  std::int64_t signed_number();
  /// A number that must not exceed `most`.
  std::uint64_t number_up_to(std::uint64_t most);
  /// A number of entries, each of which takes at least a byte.
  std::size_t count() { return number_up_to(rest_.size()); }
  std::string_view take(std::size_t length);
  std::string_view string() { return take(number()); }

  template <std::size_t N>
  Bytes<N> fixed() {
    return to_fixed<N>(take(N)).value_or(Bytes<N>{});
  }

  void reject();
  [[nodiscard]] bool ok() const { return ok_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

 private:
  std::uint64_t long_number();

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace keepstone
