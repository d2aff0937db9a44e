#pragma once

#include <span>

#include "memory/mind.h"

// A device that was apart may have built on something that another has forgotten, moved or made
// stricter. Whichever replica first holds both records what follows. Within a write.

namespace keepstone {

/// Erases what derives from a forgotten event, and its other copies and versions, unless the owner
/// has readmitted them since. What was written on something that has moved follows it. Says whether
/// anything was erased.
[[nodiscard]] Result<bool> erase_what_follows(Mind& mind, Recorder& recorder,
                                              std::span<const Event> arrived, Task& task);

/// Leaves no item more open than its source, or than the owner made what it replaces.
[[nodiscard]] Result<void> tighten_what_follows(Store& store, Recorder& recorder,
                                                std::span<const Event> arrived);

}  // namespace keepstone
