#pragma once

#include <array>
#include <string>

#include "base/files.h"
#include "memory/store.h"

namespace keepstone {

/// The events that the spare copy holds: what is known, and who may read it.
inline constexpr std::array kSpareTypes = {name_of(Kind::fact),  name_of(Kind::procedure),
                                           name_of(Kind::page),  kClearanceEvent,
                                           kClassificationEvent, kConsentEvent,
                                           kScopeEvent,          kEntityEvent,
                                           kLayoutEvent,         kSummaryEvent,
                                           kDeviceEvent,         kRevocationEvent,
                                           kLeaseEvent,          kBodyEvent};

/// A second file beside the mind, holding those as whole events, for when the mind cannot be
/// opened. Change it only under the writers' lock.
class Spare {
 public:
  Spare(Path path, std::string vfs, const StorageKey& key)
      : path_(std::move(path)), vfs_(std::move(vfs)), key_(key) {}

  /// Catches up with the mind's change feed. After an erasure, or if the file is missing, damaged
  /// or from another history, it is written anew, so that no free page keeps old text.
  [[nodiscard]] Result<void> catch_up(Store& store) const;

  /// Removes the spare at `path`, and any draft of it. The folder is not synced.
  [[nodiscard]] static Result<void> remove(const Path& path);

  /// Copies the events into the empty log of a mind in memory.
  [[nodiscard]] Result<void> load_into(Database& db) const;

 private:
  [[nodiscard]] Result<bool> extend(Store& store) const;
  [[nodiscard]] Result<void> rewrite(Store& store) const;

  Path path_;
  std::string vfs_;
  StorageKey key_;
};

}  // namespace keepstone
