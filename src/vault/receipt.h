#pragma once

#include <string>
#include <vector>

#include "base/crypto.h"
#include "base/json.h"

namespace keepstone {

/// Adds `signer` and `signature` to an object whose values are scalars or lists of them.
[[nodiscard]] Json sign_receipt(Json statement, const SigningKey& key);

/// Whether its `signer` signed it as it reads now, however it has been laid out or reordered.
[[nodiscard]] bool has_true_signature(Json receipt);

}  // namespace keepstone
