#pragma once

#include <optional>
#include <vector>

#include "api/operation.h"
#include "vault/restore.h"

namespace keepstone {

struct RestoreSource {
  Path path;
  std::optional<UnlockedBackup> backup;
  std::vector<StoredMind> minds;
};

/// The backup or the export at the request's `path`, unlocked.
[[nodiscard]] Result<RestoreSource> open_restore_source(Call& call);

}  // namespace keepstone
