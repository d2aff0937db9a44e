#pragma once

#include "vault/restore.h"

namespace keepstone {

[[nodiscard]] bool is_export_folder(const Path& root);

/// Checks the manifest's signature. Loading it checks each file against the manifest, and that the
/// signer is one of the mind's writers.
[[nodiscard]] Result<StoredMind> stored_in_export(const Path& root);

}  // namespace keepstone
