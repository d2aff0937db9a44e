#pragma once

#include "setup/outline.h"

namespace keepstone {

/// Refuses several documents, and keys that are not scalars. A text with no value has no nodes.
/// Aliases are not followed, and every scalar but null counts as a string.
[[nodiscard]] Result<Outline> outline_yaml(std::string_view text);

}  // namespace keepstone
