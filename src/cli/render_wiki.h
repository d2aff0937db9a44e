#pragma once

#include <string>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

/// A page is plain Markdown unless `out` is a terminal, so that it can be piped to `wiki edit`.
[[nodiscard]] std::string render_wiki(const Json& reply, const Terminal& out);

}  // namespace keepstone
