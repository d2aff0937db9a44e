#pragma once

#include <cstdint>

#include "memory/mind.h"
#include "vault/backup_folder.h"

namespace keepstone {

/// Restores the mind's backup from the folder's files into a throwaway home, under a key that is
/// never stored, and verifies it. If the mind has not changed since, it then compares every item's
/// standing, and the answers to questions drawn from across the mind. Says how many it asked.
[[nodiscard]] Result<std::int64_t> try_restoring(Mind& mind, const BackupFolder& folder,
                                                 Task& task);

}  // namespace keepstone
