#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/bytes.h"
#include "base/effects.h"

namespace keepstone {

/// 128 bits, written as 26 characters of Crockford's base 32.
struct Id {
  static constexpr std::size_t kTextLength = 26;

  Bytes<16> bytes{};

  /// A ULID: 48 bits of time, then 80 random bits.
  [[nodiscard]] static Id generate(const Effects& effects);
  [[nodiscard]] static std::optional<Id> parse(std::string_view text);

  [[nodiscard]] std::string text() const;
  /// The last ten characters, which is what people are shown.
  [[nodiscard]] std::string brief() const;

  friend auto operator<=>(const Id&, const Id&) = default;
};

/// The last ten characters of an id in text form.
[[nodiscard]] std::string_view brief_id(std::string_view id);

/// Typed text as the end of an id: upper case, with O read as 0, and I and L as 1.
/// Nothing if no id can end that way.
[[nodiscard]] std::optional<std::string> id_suffix(std::string_view typed);

}  // namespace keepstone
