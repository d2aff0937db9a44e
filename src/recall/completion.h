#pragma once

#include <optional>
#include <string_view>

#include "memory/mind.h"
#include "memory/vocabulary.h"

// Search as you type.

namespace keepstone {

/// What one mind makes of a query's last word.
struct WordCompletion {
  /// It is a word or a stem there as it stands, and so is to be left alone.
  bool is_whole = false;
  /// Otherwise the commonest word that starts with it, if any does.
  std::optional<CountedWord> word;
  /// What `word` would replace.
  std::size_t begin = 0;
};

/// Offers nothing unless the query ends in a word of two letters or more that is no stop word.
/// Knows only the words that the scope, one of the owner's two, may see.
[[nodiscard]] Result<WordCompletion> complete(Mind& mind, Scope scope, std::string_view query);

}  // namespace keepstone
