#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/task.h"
#include "memory/mind.h"

namespace keepstone {

/// A log as it was when it was found. `stamp` changes when it does.
struct HistoryFile {
  Path path;
  std::string stamp;
};

struct ProjectHistory {
  std::set<std::string> agents;
  std::vector<HistoryFile> files;
};

/// Where an agent's session began. Both are empty if its log does not say.
struct Workplace {
  std::string folder;
  std::string project;
};

[[nodiscard]] Result<Workplace> workplace_of(const Path& log, const Task& task);

/// The logs of Claude Code, Codex and Hermes under the user's home, by `project_of`. Hermes, which
/// works in no folder, is a project of its own.
[[nodiscard]] Result<std::map<std::string, ProjectHistory>> find_agent_histories(const Task& task);

/// The files that have changed since `note_as_read` was called for them in this mind.
[[nodiscard]] Result<std::vector<HistoryFile>> unread_among(const std::vector<HistoryFile>& files,
                                                            Mind& mind);
[[nodiscard]] Result<void> note_as_read(const std::vector<HistoryFile>& files, Mind& mind,
                                        Task& task);

}  // namespace keepstone
