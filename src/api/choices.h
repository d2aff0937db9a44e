#pragma once

#include <map>
#include <string>

#include "base/files.h"

namespace keepstone {

/// Where the owner wants each project's agent logs: a mind's name, or an empty one for nowhere.
using Choices = std::map<std::string, std::string>;

[[nodiscard]] Result<Choices> load_choices(const Path& home);
[[nodiscard]] Result<void> save_choices(const Path& home, const Choices& choices);

}  // namespace keepstone
