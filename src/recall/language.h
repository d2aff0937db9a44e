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

/// The analyzer knows only English stop words. If a query has more of another language's, this
/// blanks out words like "der" and "pour". Other text is left as it is.
[[nodiscard]] std::string without_foreign_stop_words(std::string text, Analyzer& analyzer);

/// Whether a fifth or more of a sample of the items from passage `first` on is not in English.
/// Within a transaction.
[[nodiscard]] Result<bool> is_often_not_english(Store& store, PassageNumber first);

}  // namespace keepstone
