#pragma once

#include <span>

#include "base/json.h"
#include "memory/item.h"

namespace keepstone {

/// An item as every reply gives it. A field that is unknown is null, not absent.
[[nodiscard]] Json to_json(const Item& item);
[[nodiscard]] Json to_json(std::span<const Item> items);
[[nodiscard]] Json to_json(std::span<const Id> ids);

}  // namespace keepstone
