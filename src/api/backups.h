#pragma once

#include <string>
#include <vector>

#include "api/operation.h"
#include "vault/backup_register.h"

namespace keepstone {

/// How far an erasure has got with the registered backups.
struct BackupsReached {
  std::vector<Path> clean;
  /// Those that it reached before, and that cannot be looked at now.
  std::vector<Path> away;
  /// What is not finished, and why. Only the owner is told of paths.
  std::vector<std::string> pending;
};

/// Takes all that the mind has erased out of its backups. None of these asks for their passphrase.
[[nodiscard]] BackupsReached erase_from_backups(Call& call, Mind& mind);

/// Adds what is new to each backup that can be reached. A failure is a notice.
void extend_backups(Call& call, Mind& mind);

/// Rewrites the backups' copies of the audit log and the settings. A failure is a notice.
void refresh_backups(Call& call);

/// Removes a mind from every backup. Call it before its files go. Says what is still pending.
[[nodiscard]] Result<std::vector<std::string>> remove_backups_of(Call& call,
                                                                 const MindFiles& files);

/// Tries again whatever is pending, for every mind, and says what still is. It releases the
/// session.
[[nodiscard]] std::vector<std::string> settle_backups(Call& call);

}  // namespace keepstone
