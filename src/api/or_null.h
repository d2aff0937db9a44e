#pragma once

#include <optional>
#include <string_view>

#include "base/json.h"
#include "base/time.h"

// In a reply, what is unknown is null.

namespace keepstone {

[[nodiscard]] inline Json or_null(std::string_view text) {
  return text.empty() ? Json() : Json(text);
}

[[nodiscard]] inline Json or_null(std::optional<Time> time) {
  return time ? Json(format_time(*time)) : Json();
}

}  // namespace keepstone
