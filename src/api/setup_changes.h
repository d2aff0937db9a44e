#pragma once

#include <vector>

#include "api/operation.h"
#include "setup/file_change.h"
#include "setup/launch.h"

namespace keepstone {

/// This program and this home. Agents and service managers pass on few of the owner's variables.
[[nodiscard]] Launch launch_of(const Home& home);

[[nodiscard]] Json to_json(const std::vector<FileChange>& changes);

}  // namespace keepstone
