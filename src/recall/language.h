#pragma once

#include <cstdint>
#include <string_view>

#include "memory/items.h"

namespace keepstone {

enum class Language : std::uint8_t {
  /// Too short to tell, or code.
  unknown,
  english,
  other,
};

/// By script, and for Latin script by the commonest words of a dozen languages.
[[nodiscard]] Language language_of(std::string_view text);

/// Whether a fifth or more of a sample of the items from passage `first` on is not in English.
/// Within a transaction.
[[nodiscard]] Result<bool> is_often_not_english(Store& store, PassageNumber first);

}  // namespace keepstone
