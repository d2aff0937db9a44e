#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "memory/items.h"
#include "memory/mind.h"

namespace keepstone {

/// A sentence that has passed the gate, and the facts that it rests on.
struct Summary {
  std::string text;
  std::string model;
  float score = 0;
  std::vector<Id> facts;
};

/// Asked, with no lock or transaction held, about the few chief facts of a page that is rewritten.
using Summariser =
    std::function<Result<std::optional<Summary>>(std::string_view title, std::span<const Item>)>;

struct WikiWork {
  /// The speaker who is the owner, if the settings name one.
  std::string owner_name;
  /// The id of the run, for the record.
  std::string run;
  /// Empty without a language model.
  Summariser summarise;
};

/// Plans every page from the facts, and records a new version of those that differ. Says how many.
[[nodiscard]] Result<std::int64_t> rewrite_pages(Mind& mind, const WikiWork& work, Task& task);

}  // namespace keepstone
