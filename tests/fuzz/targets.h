#pragma once

#include <span>
#include <string_view>

namespace keepstone {

/// Feeds any bytes to a parser, and stops the program if a promise is broken. Each has a folder of
/// the same name under seeds/.
struct FuzzTarget {
  std::string_view name;
  void (*run)(std::string_view bytes);
};

[[nodiscard]] std::span<const FuzzTarget> fuzz_targets();

}  // namespace keepstone
