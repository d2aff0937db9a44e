#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace keepstone {

/// The keys that lead to a value. An item of a list has a key such as "[0]".
using KeyPath = std::vector<std::string>;

/// What a file means, whatever its layout: each scalar and each empty container, by its path.
/// Strings are spelled by `string_literal`.
using Leaves = std::map<KeyPath, std::string>;

/// Edits that leave the rest of a text byte for byte. Errors start with "line N: ".
struct SettingsFormat {
  /// What a new file starts from.
  std::string_view blank;
  Result<Leaves> (*read)(std::string_view text);
  /// Adds or replaces a value and creates the containers above it. `literal` is a string or a list
  /// of strings in JSON's spelling, which TOML and YAML share.
  Result<std::string> (*set)(std::string text, const KeyPath& path, std::string_view literal);
  /// Removes a value that is there, and the containers that this leaves empty.
  Result<std::string> (*remove)(std::string text, const KeyPath& path);
};

extern const SettingsFormat kJsonFormat;
extern const SettingsFormat kTomlFormat;
extern const SettingsFormat kYamlFormat;

[[nodiscard]] bool is_within(const KeyPath& path, const KeyPath& container);
[[nodiscard]] KeyPath path_to(KeyPath container, std::string key);
[[nodiscard]] std::string item_key(std::size_t index);

/// In double quotes, so that JSON, TOML and YAML all read the same string.
[[nodiscard]] std::string string_literal(std::string_view text);

/// Where the text starts, after any byte order mark.
[[nodiscard]] std::size_t content_start(std::string_view text);
/// That of the first line.
[[nodiscard]] std::string line_ending(std::string_view text);
[[nodiscard]] std::size_t start_of_line(std::string_view text, std::size_t at);
/// Before the line ending.
[[nodiscard]] std::size_t end_of_line(std::string_view text, std::size_t at);
/// After the line ending.
[[nodiscard]] std::size_t next_line(std::string_view text, std::size_t at);
[[nodiscard]] std::string indentation_at(std::string_view text, std::size_t at);

/// `at` is the start of a line or the end of the text. Both keep a missing last line ending
/// missing, so that one undoes the other.
void insert_lines(std::string& text, std::size_t at, std::span<const std::string> lines);
void erase_lines(std::string& text, std::size_t begin, std::size_t end);

/// `advice` gives the cause and the next step. It must not quote the text, which may hold keys.
[[nodiscard]] std::unexpected<Error> refuse_at(std::string_view text, std::size_t at,
                                               std::string_view advice);

}  // namespace keepstone
