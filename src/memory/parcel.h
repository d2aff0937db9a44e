#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "memory/mind.h"
#include "memory/selection.h"

// A body is never edited, so moving an item means storing a copy and then erasing it.

namespace keepstone {

/// Items on their way, oldest first.
struct Parcel {
  Id from;
  std::vector<Event> items;
  std::vector<Event> titles;
  /// Those that consolidation has read.
  std::vector<Id> read;
};

/// The selection with all that erasing it would take along, and the whole history of each fact.
[[nodiscard]] Result<Parcel> pack(Mind& mind, const Selection& selection, Task& task);

/// Stores copies, all or none, and gives each one's id by its original's. Doing it again after a
/// crash stores nothing twice. In another mind, citations of what stayed behind are dropped.
[[nodiscard]] Result<std::map<Id, Id>> unpack(Mind& mind, const Id& from,
                                              std::span<const Event> events,
                                              const std::optional<std::string>& project,
                                              Task& task);

/// Keeps consolidation from reading the copies again, which would bring back facts that the owner
/// has forgotten or corrected.
[[nodiscard]] Result<void> mark_as_read(Mind& mind, const Parcel& parcel,
                                        const std::map<Id, Id>& copies, Task& task);

/// What the parcel's items rest on and that stays behind.
[[nodiscard]] std::vector<Id> sources_left_by(const Parcel& parcel);

/// Records that the mind `to` has these, or something that rests on them, so that forgetting them
/// can say so.
[[nodiscard]] Result<void> note_copy(Mind& mind, const std::vector<Id>& items,
                                     const std::string& to, Task& task);

}  // namespace keepstone
