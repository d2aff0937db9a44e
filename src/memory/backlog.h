#pragma once

#include <cstdint>
#include <vector>

#include "memory/items.h"

// What consolidation has read, and what it has not. Within a transaction.

namespace keepstone {

/// What people said or wrote that no run has read, the newest first. Restricted and flagged items,
/// old versions and the assistant's turns are never read.
[[nodiscard]] Result<std::vector<ItemRow>> unread_episodes(Store& store, Scope scope);

[[nodiscard]] Result<bool> is_read(Store& store, Position episode);

struct Backlog {
  std::int64_t read = 0;
  std::int64_t unread = 0;
};

[[nodiscard]] Result<Backlog> measure_backlog(Store& store, Scope scope);

/// Events of this type, such as runs and rejections, that still have their bodies, oldest first.
[[nodiscard]] Result<std::vector<Position>> records_of(Store& store, std::string_view type);
/// Of those, the ones that no event supersedes.
[[nodiscard]] Result<std::vector<Position>> open_records_of(Store& store, std::string_view type);

}  // namespace keepstone
