#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/json.h"
#include "cli/terminal.h"

// What the renderers of replies share.

namespace keepstone {

/// Zero if there is none.
[[nodiscard]] std::int64_t number_at(const Json& object, std::string_view key);

/// A list of strings, on one line.
[[nodiscard]] std::string listed_words(const Json& words, std::string_view separator = ", ");

[[nodiscard]] std::string paragraph(std::string_view text, const Terminal& out,
                                    Tone tone = Tone::plain);
/// A paragraph under a heading. Nothing for an empty text.
[[nodiscard]] std::string indented(std::string_view text, const Terminal& out,
                                   Tone tone = Tone::plain);
[[nodiscard]] std::string bullets(const Json& lines, const Terminal& out);
[[nodiscard]] std::string excerpts(const Json& items, const Terminal& out);
/// Nothing for an empty value.
[[nodiscard]] std::string row(std::string_view label, std::string_view value, const Terminal& out);

}  // namespace keepstone
