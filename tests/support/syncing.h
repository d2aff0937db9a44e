#pragma once

#include <string>

#include "support/test_mind.h"
#include "sync/replica.h"

// Replicas in one process, with no network between them.

namespace keepstone {

[[nodiscard]] Result<PublicKey> key_of(TestMind& home);

/// One home's side of a sync with another. It trusts a key that the roster does not name.
[[nodiscard]] Result<SyncSide> side_of(TestMind& home, TestMind& other,
                                       std::size_t batch_bytes = kUsualBatchBytes);

[[nodiscard]] Result<Exchanged> sync(TestMind& near, TestMind& far);

/// Makes `guest` a paired replica of `host`, and syncs them.
void pair(TestMind& host, TestMind& guest, const std::string& name, const Holding& holding = {});

/// Every view, with ids in place of what is local to a file. Equal on replicas that agree.
[[nodiscard]] std::string views_of(TestMind& home);

}  // namespace keepstone
