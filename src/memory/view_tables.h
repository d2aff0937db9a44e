#pragma once

#include "memory/store.h"

namespace keepstone {

/// Drops every view and makes it anew, empty. Within a write transaction.
[[nodiscard]] Result<void> reset_view_tables(Store& store);

}  // namespace keepstone
