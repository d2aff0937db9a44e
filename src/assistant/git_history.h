#pragma once

#include "assistant/tools.h"

namespace keepstone {

/// The newest commits, on any branch; for a question about work, those that share its words.
/// Nothing that the repository configures is run, and nothing is fetched.
[[nodiscard]] Result<Deed> read_git_history(const Path& repository, const Item& request,
                                            const Task& task);

}  // namespace keepstone
