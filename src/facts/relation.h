#pragma once

#include <cstdint>
#include <optional>

#include "gate/gate.h"

namespace keepstone {

/// How a later fact bears on an earlier one.
enum class Relation : std::uint8_t {
  /// Both may be true. The answer whenever there is doubt, as retiring a true fact costs the most.
  coexists,
  duplicate,
  /// They are about the same thing, and the earlier is no longer so.
  updates,
};

/// `similarity` is the cosine of their centred embeddings, if there are any. The rest goes by
/// English words and their order. No entailment model is asked, as it finds a contradiction between
/// most facts that are both true.
[[nodiscard]] Relation relate(const Claim& earlier, const Claim& later,
                              std::optional<float> similarity);

}  // namespace keepstone
