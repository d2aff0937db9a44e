#pragma once

#include "base/json.h"
#include "vault/proofs/checking.h"

namespace keepstone {

/// What a valid proof shows, as `prove` and `verify --proof` both give it.
[[nodiscard]] Json to_json(const ProofFile& file, const CheckedProof& checked);

}  // namespace keepstone
