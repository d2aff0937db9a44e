#pragma once

#include <optional>

#include "base/dates.h"
#include "base/json_reader.h"

namespace keepstone {

/// A time that a program wrote: an epoch number, or ISO 8601, which is UTC unless it says
/// otherwise.
[[nodiscard]] std::optional<WrittenTime> machine_time(const JsonValue& value);

/// The first of the values that is not absent, null or an empty string.
[[nodiscard]] JsonValue first_given(std::initializer_list<JsonValue> values);

/// Adds a part to a message, as a paragraph of its own. A blank part adds nothing.
void append_part(std::string& text, std::string_view part);

/// A string as it is, or the text parts of a list such as chat APIs use, joined.
[[nodiscard]] std::string text_of_blocks(const JsonValue& content);

}  // namespace keepstone
