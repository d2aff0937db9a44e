#pragma once

#include <cstdint>

#include "memory/mind.h"

namespace keepstone {

/// Merges a short name into the one person whom it can stand for, unless the owner has ruled on it.
/// Says how many.
[[nodiscard]] Result<std::int64_t> infer_aliases(Mind& mind, Task& task);

}  // namespace keepstone
