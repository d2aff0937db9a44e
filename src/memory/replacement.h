#pragma once

#include "base/places.h"

namespace keepstone {

/// Puts `draft`, a whole, synced and closed mind with no WAL, in the place of a mind's file, and
/// removes its side copies. Hold the writers' lock. A crash leaves the new file, or the old one
/// without its WAL: empty that first if it matters. Other processes find their file stale.
[[nodiscard]] Result<void> replace_mind_file(const MindFiles& files, const Path& draft);

/// Where a mind is written when it is encrypted, decrypted or given a new key.
[[nodiscard]] inline Path conversion_draft(const MindFiles& files) {
  return with_suffix(files.mind(), ".new");
}
/// Hold the writers' lock. One that a crash has left may be plain, and no erasure would reach it.
[[nodiscard]] Result<void> remove_conversion_draft(const MindFiles& files);

}  // namespace keepstone
