#pragma once

#include <string>
#include <vector>

#include "api/operation.h"

// What other operations need of the registered backups. None of these asks for a passphrase.

namespace keepstone {

/// Rewrites the backups' copies of the audit log and the settings. A failure is a notice.
void refresh_backups(Call& call);

/// Removes a mind from every backup. Call it before its files go. Says what is still pending.
[[nodiscard]] Result<std::vector<std::string>> remove_backups_of(Call& call,
                                                                 const MindFiles& files);

/// For `verify --repair`. Says what was mended, a sentence each. Call it with the session released.
[[nodiscard]] Result<std::vector<std::string>> repair_from_backups(Call& call);

/// For `verify --receipt`: what is wrong with the erasure receipt in `file`, and a notice of what
/// it says. Needs no mind.
[[nodiscard]] Result<std::vector<std::string>> check_receipt(Call& call, const Path& file);

}  // namespace keepstone
