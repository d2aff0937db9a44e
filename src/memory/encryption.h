#pragma once

#include <optional>
#include <string>

#include "base/effects.h"
#include "base/places.h"
#include "base/task.h"

namespace keepstone {

/// The ways by which a mind is to be unlocked, beside its recovery key.
struct Ways {
  std::optional<std::string> passphrase;
  /// Made, with a random secret, if it does not exist.
  std::optional<Path> key_file;
  bool keyring = false;
};

/// Rewrites a mind under a new storage key, and returns its recovery key. Any earlier key and its
/// ways stop working. With no mind yet, the one that is made later has the key. After a failure or
/// a crash the mind is whole, and opens either as before or by `ways`.
[[nodiscard]] Result<std::string> encrypt_mind(const MindFiles& files, const Ways& ways,
                                               const Effects& effects, Task& task);

/// Rewrites a mind as a plain file, as safely.
[[nodiscard]] Result<void> decrypt_mind(const MindFiles& files, const Effects& effects, Task& task);

/// Sets or replaces an encrypted mind's passphrase. The storage key and its other ways stay.
[[nodiscard]] Result<void> set_passphrase(const MindFiles& files, const std::string& passphrase,
                                          const Effects& effects, Task& task);

/// Removes the wrapped key, its keyring entry and what a conversion left. Hold the writers' lock.
/// An entry that cannot be removed is a notice.
[[nodiscard]] Result<void> remove_storage_keys(const MindFiles& files, Task& task);

}  // namespace keepstone
