#pragma once

#include <optional>
#include <vector>

#include "memory/roster.h"
#include "memory/store.h"

// Events with one origin are one item. Devices that are apart can each store it, or each store a
// newer version. This says which events stand for it, whatever their order of arrival.

namespace keepstone {

/// Those of an origin's events that have equally many versions before them, and the same words. Of
/// several with other words, the first by (clock, writer) supersedes the rest.
struct Version {
  /// The first by (clock, writer) is shown. The others are its copies.
  std::vector<Event> events;
  /// Set once it is superseded.
  std::optional<Time> valid_to;
  /// The newest classification of any of them, or else the strictest that one was stored with.
  Privacy privacy = Privacy::restricted;
  bool is_cleared = false;
  /// Whether several events share its class: its copies, or rivals with other words.
  bool is_shared = false;
};

/// Among the events up to position `last` whose bodies are here, oldest first. `envelope` is of any
/// one of them. A fact has no versions but itself: `settle_succession` gives its status.
[[nodiscard]] Result<std::vector<Version>> versions_of(Store& store, const Roster& roster,
                                                       const Envelope& envelope, Position last);

/// The event that is shown for the one at `position`: itself, unless it is a copy.
[[nodiscard]] Result<Position> shown_for(Store& store, Position position);

/// Whether the event is in the log but out of the views, for want of authority.
[[nodiscard]] Result<bool> is_set_aside(Store& store, Position position);

}  // namespace keepstone
