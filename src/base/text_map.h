#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace keepstone {

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const {
    return std::hash<std::string_view>()(text);
  }
};

/// A hash map that can be searched by `std::string_view` without a copy.
template <class T>
using TextMap = std::unordered_map<std::string, T, TextHash, std::equal_to<>>;

}  // namespace keepstone
