#pragma once

#include <functional>
#include <map>
#include <string>

#include "base/files.h"

namespace keepstone {

/// Where the owner wants each project's agent logs: a mind's name, or an empty one for nowhere.
using Choices = std::map<std::string, std::string>;

[[nodiscard]] Result<Choices> load_choices(const Path& home);
/// One process at a time, so that no choice is lost. Gives them as they then stand.
[[nodiscard]] Result<Choices> change_choices(const Path& home,
                                             const std::function<Result<void>(Choices&)>& edit);

}  // namespace keepstone
