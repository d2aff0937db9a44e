#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "setup/launch.h"

namespace keepstone {

/// The JSON settings of Claude Code or Codex with one hook of ours for each event. A hook that is
/// there keeps its place and its other settings, because Codex trusts it by a hash of them.
[[nodiscard]] Result<std::string> add_hooks_to(const std::string& text, std::string_view agent,
                                               const Launch& launch);
[[nodiscard]] Result<std::string> remove_hooks_from(const std::string& text,
                                                    std::string_view agent);

}  // namespace keepstone
