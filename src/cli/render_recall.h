#pragma once

#include <string>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

/// The hits, each with why it ranked if that was asked for.
[[nodiscard]] std::string render_recall(const Json& reply, const Terminal& out);

}  // namespace keepstone
