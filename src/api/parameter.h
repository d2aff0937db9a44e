#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace keepstone {

/// One input of an operation. Its name is the JSON key; as an option it has dashes for underscores.
struct Parameter {
  enum class Type : std::uint8_t { text, texts, integer, flag };
  enum class Place : std::uint8_t {
    option,
    /// Given by position on a command line. A list takes all that remain.
    argument,
    /// Takes all that remain, joined by spaces, so that a sentence needs no quotes.
    sentence,
  };

  std::string_view name;
  Type type = Type::text;
  /// What help shows for its value.
  std::string_view placeholder;
  std::string_view about;
  Place place = Place::option;
  bool is_required = false;
  std::span<const std::string_view> choices;
  std::int64_t least = 0;
  std::int64_t most = INT32_MAX;
  bool may_be_empty = false;
  /// It names a local path, so only a local caller may give it.
  bool is_local_only = false;

  /// As a person types it: "QUERY", "-k" or "--as-of".
  [[nodiscard]] std::string spelling() const;
};

}  // namespace keepstone
