#pragma once

#include <cstdint>
#include <string_view>

#include "facts/remember.h"

// Rulings on a fact. Each is a new fact, which supersedes those that it settles and is forgotten
// with the old one's sources. `typed` is an id as typed.

namespace keepstone {

/// The field that marks a correction.
inline constexpr std::string_view kIsCorrection = "correction";

/// The owner vouches for it, against any that contest it. It may get a new importance.
[[nodiscard]] Result<Remembered> confirm_fact(Mind& mind, std::string_view typed, Task& task,
                                              std::optional<Importance> importance = std::nullopt);
/// It was wrong from the start, so the new words take over its date.
[[nodiscard]] Result<Remembered> correct_fact(Mind& mind, std::string_view typed,
                                              std::string_view text, Task& task);
/// Makes a replaced fact current again, from its own date: in place of whatever replaced it or,
/// with `keeps_both`, beside that.
[[nodiscard]] Result<Remembered> restore_fact(Mind& mind, std::string_view typed, Task& task,
                                              bool keeps_both = false);

/// Deprecates the facts distilled from a note's older version whose words it no longer has.
/// Those that the owner has confirmed stay.
[[nodiscard]] Result<void> withdraw_deleted(Store& store, Recorder& recorder, const Item& older,
                                            std::string_view text_now);

/// Gives each group of this many P frames a new I frame in its present words. The old frames stay.
inline constexpr std::int64_t kLongestGroup = 8;
[[nodiscard]] Result<std::int64_t> compact_groups(Mind& mind, Task& task);

}  // namespace keepstone
