#pragma once

#include "memory/store.h"

namespace keepstone {

/// Drops every view and makes it anew, empty. Within a write transaction.
[[nodiscard]] Result<void> reset_view_tables(Store& store);
/// The same, but the keyword index and the vectors stay.
[[nodiscard]] Result<void> reset_item_tables(Store& store);

}  // namespace keepstone
