#pragma once

#include <string>
#include <vector>

#include "access/registry.h"
#include "base/json.h"
#include "memory/mind.h"

namespace keepstone {

/// `devices`, `merger`, `database` and `elsewhere`, as `device` replies with them.
[[nodiscard]] Result<Json> describe_devices(Mind& mind);

/// Those that are signed in. `current` is the id of the caller's, if it is one.
[[nodiscard]] Result<Json> describe_browsers(Registry& registry, std::string_view current);

/// After a restore: if the mind has devices, says that this home is no longer one of them.
[[nodiscard]] Result<void> notice_if_unpaired(Mind& mind, Task& task);

/// Other devices that may hold what this one has erased, a sentence each.
struct DevicesBehind {
  /// Those that it syncs with itself, and that have not had the newest erasure yet.
  std::vector<std::string> pending;
  /// Those that it hears of only through others, and the revoked.
  std::vector<std::string> beyond;
};

[[nodiscard]] Result<DevicesBehind> devices_behind(Mind& mind);

}  // namespace keepstone
