#pragma once

#include <string>

#include "api/operation.h"
#include "vault/backup.h"
#include "vault/backup_register.h"

namespace keepstone {

/// Absolute, with links resolved and no slash at its end, so that one folder has one spelling.
[[nodiscard]] Path folder_named(std::string_view typed);

/// Fails if it is a file, or is in the home: a copy there would be lost with it, and beyond
/// erasure.
[[nodiscard]] Result<void> check_is_a_place_for_copies(const Home& home, const Path& folder);

/// From KEEPSTONE_BACKUP_PASSPHRASE, or else asked for: twice, if it `is_new`.
[[nodiscard]] Result<std::string> backup_passphrase(const Path& folder, bool is_new, Task& task);

/// `back_up` and `erase_from_backup`, with the register told before and after.
[[nodiscard]] Result<BackedUp> back_up_to(BackupRegister& backups, RegisteredBackup& backup,
                                          Mind& mind, Task& task);
[[nodiscard]] Result<void> erase_in(BackupRegister& backups, RegisteredBackup& backup, Mind& mind,
                                    Task& task);

/// The audit log and the settings go only to a folder that takes every mind.
[[nodiscard]] Result<void> back_up_home_files(Home& home, RegisteredBackup& backup);

/// Adds the audit log to the home's, and takes the settings if it has none.
[[nodiscard]] Result<void> adopt_home_files(Home& home, const TarFiles& files, Task& task);

}  // namespace keepstone
