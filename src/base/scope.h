#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

namespace keepstone {

/// From the strictest to the most open. The values are stored.
enum class Privacy : std::uint8_t { restricted = 0, private_ = 1, shareable = 2, public_ = 3 };

/// Indexed by `Privacy`.
inline constexpr std::array<std::string_view, 4> kPrivacyNames = {"restricted", "private",
                                                                  "shareable", "public"};

[[nodiscard]] constexpr std::string_view name_of(Privacy privacy) {
  return kPrivacyNames[std::to_underlying(privacy)];
}

/// An unknown name reads as the strictest class.
[[nodiscard]] constexpr Privacy privacy_named(std::string_view name) {
  const auto* found = std::ranges::find(kPrivacyNames, name);
  return static_cast<Privacy>(found == kPrivacyNames.end() ? 0 : found - kPrivacyNames.begin());
}

/// What a caller may see. Every read of items requires one.
class Scope {
 public:
  /// The owner's everyday view, which leaves out restricted items.
  [[nodiscard]] static Scope owner() { return Scope(Privacy::private_); }
  /// For the owner's explicit request, and for upkeep that must reach everything.
  [[nodiscard]] static Scope everything() { return Scope(Privacy::restricted); }

  /// For whatever reaches a model without the owner's asking. It never has restricted or flagged
  /// items, and cannot tell them from items that do not exist.
  [[nodiscard]] static Scope automatic(Privacy strictest = Privacy::private_) {
    return Scope(std::max(strictest, Privacy::private_), false);
  }

  /// This scope, less what `automatic` leaves out.
  [[nodiscard]] Scope for_a_model() const { return automatic(strictest_); }

  [[nodiscard]] bool sees_flagged() const { return sees_flagged_; }
  [[nodiscard]] Privacy strictest() const { return strictest_; }
  [[nodiscard]] bool allows(Privacy privacy) const { return privacy >= strictest_; }

 private:
  explicit Scope(Privacy strictest, bool sees_flagged = true)
      : strictest_(strictest), sees_flagged_(sees_flagged) {}

  Privacy strictest_;
  bool sees_flagged_;
};

}  // namespace keepstone
