#pragma once

#include <string>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

/// A reply's time, in the owner's zone.
[[nodiscard]] std::string local_time(std::string_view utc);

/// Its id, date and source on one line, then an excerpt: for a hit, the part that holds the most
/// of the query's words, with those marked.
[[nodiscard]] std::string render_excerpt(const Json& item, const Terminal& out);

/// The same line, then all of its text, and the particulars of a fact or a procedure.
[[nodiscard]] std::string render_whole(const Json& item, const Terminal& out,
                                       Tone tone = Tone::plain);

}  // namespace keepstone
