#pragma once

#include "base/json.h"
#include "vault/backup_register.h"

namespace keepstone {

/// Each folder with the minds in it, or with only the one named.
[[nodiscard]] Json describe_backups(const BackupList& list, Time now,
                                    std::string_view only_mind = {},
                                    const std::optional<Id>& only_id = {});

}  // namespace keepstone
