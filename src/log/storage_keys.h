#pragma once

#include <optional>

#include "base/places.h"
#include "log/wrapped_key.h"

// Which wrapped key goes with a mind's file. A conversion saves its key as `next_wrapped_key`,
// swaps the mind's file, and then renames the key. The file's header says how far it got.

namespace keepstone {

[[nodiscard]] inline Path next_wrapped_key(const MindFiles& files) {
  return with_suffix(files.wrapped_key(), ".next");
}

/// What is known of a mind's encryption without unlocking it.
struct Protection {
  /// Also true if the mind's file is missing or damaged, and a wrapped key is there.
  bool is_encrypted = false;
  /// The key that the mind's file names, if that can be read.
  std::optional<KeyId> named;
  /// Absent if it is lost or damaged, when only the recovery key unlocks the mind.
  std::optional<WrappedKey> wrapped;

  [[nodiscard]] static Result<Protection> of(const MindFiles& files);
};

/// Finishes a conversion that got as far as the swap. Hold the writers' lock.
[[nodiscard]] Result<void> adopt_next_key(const MindFiles& files);

/// Lets `unlock` give this key, for as long as the process runs.
void keep_unlocked(const Secret& key);
[[nodiscard]] StorageKey unlocked_key(const KeyId& id);

}  // namespace keepstone
