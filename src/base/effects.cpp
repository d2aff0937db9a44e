#include "base/effects.h"

#include <sodium.h>

#include <chrono>

#include "base/result.h"

namespace keepstone {

Effects Effects::real() {
  invariant(sodium_init() >= 0);
  return {
      .now =
          [] {
            const auto elapsed = std::chrono::system_clock::now().time_since_epoch();
            return std::chrono::floor<std::chrono::milliseconds>(elapsed).count();
          },
      .fill_random = [](std::span<std::uint8_t> out) { randombytes_buf(out.data(), out.size()); }};
}

}  // namespace keepstone
