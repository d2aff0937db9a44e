#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "setup/file_change.h"
#include "setup/launch.h"

namespace keepstone {

/// A program that can use Keepstone over MCP.
struct Agent {
  std::string_view name;
  std::string_view title;
  /// Whose cloud it sends to.
  std::string_view provider;
  bool has_hooks;
  /// What the person must do after connecting, in one sentence.
  std::string_view next_step;
};

[[nodiscard]] std::span<const Agent> known_agents();

/// Whether its settings folder or file exists.
[[nodiscard]] bool is_installed(const Agent& agent);

/// Writes nothing, and lists only the files that would change. All else in them is kept byte for
/// byte; a file that does not parse, or cannot be edited safely, fails with `invalid_settings`.
/// Without `with_hooks`, any hooks of ours are removed.
[[nodiscard]] Result<std::vector<FileChange>> changes_to_connect(const Agent& agent,
                                                                 const Launch& launch,
                                                                 bool with_hooks);

/// Removes our entries and the containers that this leaves empty. A file left with nothing is
/// removed too, unless it is a symbolic link.
[[nodiscard]] Result<std::vector<FileChange>> changes_to_disconnect(const Agent& agent);

}  // namespace keepstone
