#pragma once

#include <cstdint>

#include "memory/mind.h"
#include "vault/shelf.h"

namespace keepstone {

struct BackedUp {
  Position events = 0;
  Position added = 0;
};

/// Adds what the backup lacks, applies erasures, and writes damaged packs anew. A crash leaves the
/// last backup or this one, whole. Fails if the backup has events that the mind lacks.
[[nodiscard]] Result<BackedUp> back_up(Mind& mind, const BackupFolder& folder, Task& task);

/// Takes what has been erased out of every backup of this mind in the folder, even of one that it
/// no longer continues, and reads back what it rewrote.
[[nodiscard]] Result<void> erase_from_backup(Mind& mind, const BackupFolder& folder, Task& task);

/// Whether the log begins with all the events of a copy that has so many. Within a transaction.
[[nodiscard]] Result<bool> continues(Database& db, Position events, std::string_view last_leaf);

}  // namespace keepstone
