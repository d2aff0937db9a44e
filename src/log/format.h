#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/sqlite.h"

namespace keepstone {

/// Turns a mind of one format into the next, inside a transaction.
using Migration = Result<void> (*)(Database&);

/// Entry N turns format N into N + 1; format 0 is an empty file. A released entry never changes,
/// so a new mind and an old one reach today's format by the same steps.
[[nodiscard]] std::span<const Migration> migrations();

/// The format that this program writes.
[[nodiscard]] std::int64_t current_format();

/// Opens a mind's file with our durability settings. Writes nothing. Fails with `corrupt` if the
/// file is not a mind, and with `needs_upgrade` if a later release wrote it.
[[nodiscard]] Result<Database> open_mind_file(const Path& path, const std::string& vfs,
                                              const StorageKey& key);

/// Makes an empty file of format 0.
[[nodiscard]] Result<Database> create_mind_file(const Path& path, const std::string& vfs,
                                                const StorageKey& key);

/// The last step in making a mind's file: from its next opening, it has a WAL.
[[nodiscard]] Result<void> keep_a_wal(Database& db);

[[nodiscard]] Result<std::int64_t> format_of(Database& db);

/// Applies every step that the file lacks, all or none.
[[nodiscard]] Result<void> migrate(Database& db, std::span<const Migration> steps);

}  // namespace keepstone
