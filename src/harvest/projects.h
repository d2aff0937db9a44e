#pragma once

#include <string>
#include <string_view>

namespace keepstone {

/// What to call the project that an agent worked on in `folder`: its git remote, such as
/// "example.org/team/app", so that clones and worktrees agree; or else the folder itself.
/// `remote` is the address that the agent's log gives, if it gives one.
[[nodiscard]] std::string project_of(std::string_view folder, std::string_view remote = {});

}  // namespace keepstone
