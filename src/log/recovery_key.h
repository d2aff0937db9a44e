#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/crypto.h"

// A recovery key is the storage key itself, so it opens a mind whose wrapped key is lost.

namespace keepstone {

/// Eight groups of seven letters and digits, with a check against slips.
[[nodiscard]] std::string recovery_key_of(const Secret& key);

/// Case, dashes and spaces do not matter, and I, L and O are read as the digits they look like.
[[nodiscard]] std::optional<Secret> read_recovery_key(std::string_view typed);

}  // namespace keepstone
