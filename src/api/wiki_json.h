#pragma once

#include <cstdint>
#include <optional>

#include "base/json.h"
#include "wiki/health.h"

// The replies of `wiki list`, `show`, `history` and `health`.

namespace keepstone {

[[nodiscard]] Json pages_json(const Wiki& wiki, bool is_for_the_owner);
/// `version` counts from 1. Fails with `not_found` if there is no such version.
[[nodiscard]] Result<Json> page_json(const Wiki& wiki, const WikiPage& page,
                                     std::optional<std::int64_t> version);
[[nodiscard]] Result<Json> history_json(const Wiki& wiki, const WikiPage& page);
[[nodiscard]] Json health_json(const Wiki& wiki, const WikiHealth& health);

}  // namespace keepstone
