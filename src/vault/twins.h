#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memory/mind.h"
#include "vault/erased_ids.h"

// Twins are minds of one home with one id, as `restore --as` makes. Each forgets for itself and for
// its own backups, so that trimming an old copy costs the other nothing.

namespace keepstone {

/// What can still be read of a mind's first event.
[[nodiscard]] std::optional<MindIdentity> identity_if_readable(const MindFiles& files,
                                                               const StorageKey& key,
                                                               const Effects& effects);

/// The same for its id, asking nobody for a key.
[[nodiscard]] std::optional<Id> id_if_readable(const MindFiles& files, const Effects& effects);

/// The names of the mind's twins. One that was a twin and cannot be opened now still counts.
[[nodiscard]] Result<std::vector<std::string>> twins_of(Mind& mind);

/// Adds the log's erasures to the home's lists: the mind's own, which it gives, and those of the
/// names that it had before, whose backups have nobody else to keep them up.
[[nodiscard]] Result<ErasedIds> erasures_of(Mind& mind);

}  // namespace keepstone
