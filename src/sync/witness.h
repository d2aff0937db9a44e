#pragma once

#include <map>

#include "memory/mind.h"
#include "sync/batch.h"

// A crash can leave a writer's last events unsigned, and a restore can then take its key away. A
// peer accepts those on the signed word of the replica that holds them.

namespace keepstone {

/// What a `witness` event vouches for. Nothing for any other event.
[[nodiscard]] std::optional<Head> witnessed_by(const Envelope& envelope);

/// By the witness's position. Within a transaction.
[[nodiscard]] Result<std::map<Position, Head>> witnessed_heads(Store& store);

/// Leaves every event that is here signed or witnessed. Gives this replica's key.
[[nodiscard]] Result<SigningKey> sign_for_everything(Mind& mind, Task& task);

}  // namespace keepstone
