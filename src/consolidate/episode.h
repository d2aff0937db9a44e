#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "memory/items.h"

namespace keepstone {

/// An episode to read, with the turn before it.
struct EpisodeToRead {
  Item item;
  std::optional<Item> before;
  /// Its older versions that were read. What they hold already is not claimed again.
  std::vector<Item> older;
  /// Whether it goes on with a story or a role play that an earlier turn began.
  bool is_in_play = false;
};

/// Within a transaction.
[[nodiscard]] Result<EpisodeToRead> with_surroundings(Store& store, Item episode, Task& task);

/// Why an episode is not its owner's or a person's own words, as one fixed word. Empty if it is.
[[nodiscard]] std::string_view why_not_read(const Item& episode);

}  // namespace keepstone
