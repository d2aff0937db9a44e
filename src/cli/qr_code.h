#pragma once

#include <string>
#include <string_view>

#include "cli/terminal.h"

namespace keepstone {

/// Painted, two rows of the code to a line. Empty unless `out` is a terminal that is wide enough.
[[nodiscard]] std::string draw_qr_code(std::string_view text, const Terminal& out);

}  // namespace keepstone
