#pragma once

#include <string>

#include "api/operation.h"

// The actions of `mind` that have to do with encryption.

namespace keepstone {

/// Whether the request names a way to unlock a mind.
[[nodiscard]] bool names_a_way(const Request& request);

/// Each asks for the passphrases that it needs, if it may. The first two return the recovery key;
/// `encrypt_by_request` also prepares a mind that does not exist yet.
[[nodiscard]] Result<std::string> encrypt_by_request(Call& call, const MindFiles& files);
[[nodiscard]] Result<std::string> rekey_by_request(Call& call, const MindFiles& files);
[[nodiscard]] Result<void> change_passphrase(Call& call, const MindFiles& files);
[[nodiscard]] Result<void> decrypt_by_request(Call& call, const MindFiles& files);

/// `encrypted`, and `unlocked_by`, the names of its ways. It unlocks nothing.
[[nodiscard]] Result<Json> describe_protection(const MindFiles& files);

}  // namespace keepstone
