#pragma once

#include <span>

#include "memory/mind.h"

// A device that was apart may have built on something that another has erased, or made stricter.
// Whichever replica first holds both records what follows. Within a write.

namespace keepstone {

/// Erases what derives from an erased event, and the other copies and versions of one, unless the
/// owner has readmitted them since. Says whether there was any.
[[nodiscard]] Result<bool> erase_what_follows(Mind& mind, Recorder& recorder,
                                              std::span<const Event> arrived);

/// Leaves no item more open than its source, or than the owner made its earlier version.
[[nodiscard]] Result<void> tighten_what_follows(Store& store, Recorder& recorder,
                                                std::span<const Event> arrived);

}  // namespace keepstone
