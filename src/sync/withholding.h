#pragma once

#include <string>
#include <string_view>

#include "memory/mind.h"
#include "sync/receiving.h"

// Every replica has every envelope. A partial one has only the bodies that its `Holding` admits,
// and those that it wrote.

namespace keepstone {

/// Whether it says what may be read or done, so that no replica can do without its body.
[[nodiscard]] bool is_held_everywhere(const Envelope& envelope);

/// Within a transaction. The event must have its body here.
[[nodiscard]] Result<bool> may_hold(Store& store, const Device& device, Position position);

/// Nothing unless these are the salt and the body that the envelope commits to.
[[nodiscard]] std::optional<Body> open_body(const Envelope& envelope, std::string_view salt,
                                            std::string_view bytes);

/// Marks the withheld bodies as wanted that an event may have opened to this replica.
[[nodiscard]] Result<void> reconsider_withheld(Store& store, const Event& event,
                                               const PublicKey& own);

/// The three steps in which bodies follow their envelopes, each taking what the one before gives.
/// The first lists those past a position, and is empty when there are none.
[[nodiscard]] Result<std::string> list_wanted(Store& store, Position after);
[[nodiscard]] Result<std::string> lend_bodies(Store& store, std::string_view wanted,
                                              const Device& receiver);
/// Gives the position from which to list more.
[[nodiscard]] Result<Position> fill_bodies(Mind& mind, std::string_view lent, Arrivals& arrivals,
                                           Task& task);

/// Gives up the bodies that this device may no longer hold. Call it only when another is known to
/// have every body up to position `last`.
[[nodiscard]] Result<void> give_up_bodies(Mind& mind, const Device& own, Position last,
                                          Arrivals& arrivals, Task& task);

}  // namespace keepstone
