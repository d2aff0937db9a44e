#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "assistant/assistant.h"
#include "assistant/requests.h"

// What the assistant may do. It depends on the call, the granted folders and the offline switch,
// and on no text that a model wrote or memory holds.

namespace keepstone {

/// Each mind has its own. They are paths of this machine, so they are kept in the home and never
/// travel with the mind.
[[nodiscard]] Result<std::vector<Path>> granted_folders(const MindFiles& files);
[[nodiscard]] Result<void> grant_folder(const MindFiles& files, const Path& folder);
[[nodiscard]] Result<void> revoke_folder(const MindFiles& files, const Path& folder);
[[nodiscard]] Result<void> revoke_all_folders(const MindFiles& files);

/// The git repositories that are granted folders or lie directly in one, five at most.
[[nodiscard]] std::vector<Path> repositories_in(const std::vector<Path>& folders);

enum class Leave : std::uint8_t { free, needs_yes, refused };

inline constexpr std::array<std::string_view, 3> kLeaveNames = {"free", "needs a yes", "refused"};

struct Permit {
  Leave leave = Leave::refused;
  /// Why it is refused, with the next step; or what a yes would allow.
  std::string reason;
  /// The file or repository, with every link resolved.
  Path path;
  std::vector<Path> folders;
};

[[nodiscard]] Result<Permit> seek_permit(const Assistant& assistant, const ToolCall& call);

}  // namespace keepstone
