#pragma once

#include <string>

#include "base/result.h"

// The system's keyring, through `secret-tool` or, on macOS, `security`. An entry's name and its
// secret are hex digits, and the secret is never among a program's arguments.

namespace keepstone {

/// Also reads the secret back. `mind` is for the label that a person sees.
[[nodiscard]] Result<void> store_in_keyring(const std::string& entry, const std::string& mind,
                                            const std::string& secret);

/// Unless `may_ask`, a locked keyring is left locked, and this fails. macOS may show its dialog all
/// the same, for a few seconds.
[[nodiscard]] Result<std::string> find_in_keyring(const std::string& entry, bool may_ask);

/// Fails if the entry stays.
[[nodiscard]] Result<void> remove_from_keyring(const std::string& entry);

}  // namespace keepstone
