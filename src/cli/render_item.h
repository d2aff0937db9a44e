#pragma once

#include <string>

#include "api/json.h"
#include "cli/terminal.h"

namespace keepstone {

/// A field's text, or nothing where it is null or absent.
[[nodiscard]] std::string_view text_at(const Json& object, std::string_view key);

/// Its id, date and source on one line, then an excerpt: for a hit, the part that holds the most
/// of the query's words, with those marked.
[[nodiscard]] std::string render_excerpt(const Json& item, const Terminal& out);

/// The same line, then all of its text.
[[nodiscard]] std::string render_whole(const Json& item, const Terminal& out,
                                       Tone tone = Tone::plain);

}  // namespace keepstone
