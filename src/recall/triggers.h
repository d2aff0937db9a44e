#pragma once

#include <vector>

#include "recall/recall.h"

namespace keepstone {

/// Whether it comes into a context only when a prompt calls for it.
[[nodiscard]] bool has_trigger(const Item& item);

/// The procedures that a prompt calls for, best first: by their triggers' words or meaning, and
/// not by a word that it shares with their steps. It may run the embedding model, so it is called
/// outside any transaction.
[[nodiscard]] Result<std::vector<Item>> triggered_procedures(Mind& mind, Scope scope,
                                                             const Inquiry& inquiry, Wish wish,
                                                             Task& task);

}  // namespace keepstone
