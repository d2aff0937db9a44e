#pragma once

#include <string>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

/// A bar for each day, or for each month or year if there are many; or a page of conversations.
[[nodiscard]] std::string render_timeline(const Json& reply, const Terminal& out);

}  // namespace keepstone
