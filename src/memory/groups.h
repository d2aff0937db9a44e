#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "memory/store.h"

namespace keepstone {

/// Sets of items that are not events. A speaker's has no id, and the tag of the name's first term.
enum class Group : std::uint8_t { conversation, import_run, speaker };

/// Notes that `items` more items, or fewer if negative, are in a group. An empty group goes.
/// `id` and `alias` matter only for a new group; the alias is the id that it came with.
[[nodiscard]] Result<void> resize_group(Store& store, Tag tag, std::int64_t items, Group sort = {},
                                        std::string_view id = {},
                                        std::optional<Tag> alias = std::nullopt);

/// The full id of the one group that `typed` names, by its alias or by the end of its id.
[[nodiscard]] Result<std::string> resolve_group(Store& store, Group sort, std::string_view typed);

[[nodiscard]] Result<std::int64_t> count_groups(Store& store, Group sort);
[[nodiscard]] Result<std::int64_t> size_of_group(Store& store, Tag tag, Group sort);

}  // namespace keepstone
