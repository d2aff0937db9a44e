#pragma once

#include <cstdint>

#include "memory/mind.h"
#include "models/embedder.h"

namespace keepstone {

/// How many passages have no vector from the model with this fingerprint. Within a transaction.
[[nodiscard]] Result<std::int64_t> count_unembedded(Store& store, std::string_view fingerprint);

/// Gives a vector to each passage in `range` that lacks one, and returns how many.
/// It commits every few seconds and holds no lock while the model runs, so it can be interrupted
/// and resumed, and other processes can write and erase meanwhile.
[[nodiscard]] Result<std::int64_t> embed_backlog(Mind& mind, const Embedder& embedder, Task& task,
                                                 PassageRange range = {});

}  // namespace keepstone
