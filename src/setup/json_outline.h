#pragma once

#include "setup/outline.h"

namespace keepstone {

/// Accepts comments, trailing commas and a byte order mark. A text with no value has no nodes.
[[nodiscard]] Result<Outline> outline_json(std::string_view text);

}  // namespace keepstone
