#pragma once

#include "base/places.h"

namespace keepstone {

/// Puts `draft`, a whole, synced and closed mind with no WAL, in the place of a mind's file, and
/// removes the spare copy. Hold the writers' lock. A crash leaves the new file, or the old one
/// without its WAL: empty that first if it matters. Other processes find their file stale.
[[nodiscard]] Result<void> replace_mind_file(const MindFiles& files, const Path& draft);

}  // namespace keepstone
