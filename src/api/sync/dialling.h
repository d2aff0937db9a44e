#pragma once

#include <string>

#include "api/session.h"
#include "sync/receiving.h"

namespace keepstone {

/// What one sync did, even if it was cut.
struct Synced {
  /// The device's name, or the database's.
  std::string with;
  std::int64_t sent = 0;
  Arrivals arrivals;
};

/// With the paired device that answers at `address`, which is remembered.
[[nodiscard]] Result<void> sync_with_device(Home& home, Session& session, std::string_view address,
                                            Synced& synced, Task& task);

struct Joining {
  std::string address;
  std::string code;
  std::string device_name;
  /// Whether the session's mind may give way to the name that the other device has for it.
  bool takes_its_name = false;
};

/// Pairs with the device that made the code, makes a replica unless this home has one, and syncs.
/// The session is then that mind's. Gives the name that this device got.
[[nodiscard]] Result<std::string> join_device(Home& home, Session& session, const Joining& joining,
                                              Synced& synced, Task& task);

/// The session's mind if it is the one that `genesis` founds, or else a new replica of that. It
/// takes the place only of a mind that holds nothing.
[[nodiscard]] Result<Mind*> replica_of(Home& home, Session& session, const Entry& genesis,
                                       Task& task);

}  // namespace keepstone
