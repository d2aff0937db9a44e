#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "memory/mind.h"

namespace keepstone {

inline constexpr std::size_t kLargestLivePage = 500'000;

/// The Yjs client that writes a room's first text. It is made from that text and from how often
/// the mind has withdrawn any, so devices with one log agree on it, and it dates every document.
struct Seed {
  /// No client of yjs has so high a number.
  static constexpr std::uint64_t kLowest = std::uint64_t{1} << 52;

  std::uint64_t client = 0;

  /// False if anything was forgotten or restricted between the two.
  [[nodiscard]] bool is_of_the_era_of(Seed other) const {
    return client >> 32 == other.client >> 32;
  }
  friend bool operator==(Seed, Seed) = default;
};

/// A page as the log has it now. One that does not exist has no text.
struct StoredPage {
  std::string name;
  std::string text;
  Seed seed;
};

/// Within a transaction. Fails with `forbidden` if the owner's text is restricted, and `too_large`.
[[nodiscard]] Result<StoredPage> read_stored_page(Store& store, std::string_view name,
                                                  const std::string& owner_name);

}  // namespace keepstone
