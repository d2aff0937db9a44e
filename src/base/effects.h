#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "base/bytes.h"
#include "base/time.h"

namespace keepstone {

/// The clock, randomness and disk that a mind runs on. Tests pass their own, so that a seed
/// replays a failure.
struct Effects {
  std::function<Time()> now;
  std::function<void(std::span<std::uint8_t>)> fill_random;
  /// The name of a registered SQLite VFS. Empty for the real disk.
  std::string vfs;

  [[nodiscard]] static Effects real();

  template <std::size_t N>
  [[nodiscard]] Bytes<N> random() const {
    Bytes<N> bytes{};
    fill_random(bytes);
    return bytes;
  }
};

}  // namespace keepstone
