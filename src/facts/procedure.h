#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "log/event.h"

// A procedure is stored as the text that was given. Its steps and slots are read from that.

namespace keepstone {

/// The numbered or bulleted lines, without their markers and with the lines that continue them; or
/// else the parts of "1. ... 2. ..." within a line. Empty for plain prose.
[[nodiscard]] std::vector<std::string> steps_in(std::string_view text);

/// The names in `{name}` and `{{name}}`, each once, in order. Code's braces are no slots.
[[nodiscard]] std::vector<std::string> slots_in(std::string_view text);

/// The text with a value in place of each slot that `values` names. A value is never read for
/// slots.
[[nodiscard]] std::string filled(std::string_view text, const Fields& values);

/// The field that numbers a procedure's versions.
inline constexpr std::string_view kProcedureVersion = "version";

/// From 1, and low enough to have a next.
[[nodiscard]] std::int64_t version_of(const Body& procedure);

}  // namespace keepstone
