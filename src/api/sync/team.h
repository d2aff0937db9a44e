#pragma once

#include <optional>
#include <string>

#include "api/sync/dialling.h"
#include "sync/team_log.h"

namespace keepstone {

/// One node's dealings with a team's database. It keeps its connection between syncs.
class TeamLink {
 public:
  TeamLink(Home& home, std::string url) : home_(&home), url_(std::move(url)) {}

  /// Makes the session's mind one that the database keeps: a replica of its mind of that name, or
  /// else a new one there.
  [[nodiscard]] Result<void> attach(Session& session, Task& task);

  /// On success the database has committed all that the mind had, and the mind all that it had.
  [[nodiscard]] Result<void> sync(Session& session, Synced& synced, Task& task);

 private:
  [[nodiscard]] Result<TeamLog*> connected();
  [[nodiscard]] Result<void> exchange(Mind& mind, Synced& synced, Task& task);

  Home* home_;
  std::string url_;
  std::optional<TeamLog> log_;
};

/// Holds back the answer to a write until a team's database has it too.
class WriteThrough {
 public:
  /// Before the write. It takes a connection, so hold no other.
  WriteThrough(Home& home, const std::vector<std::string>& minds, Task& task);

  /// After it. Fails with `unreachable` if the database stays away for ten seconds.
  [[nodiscard]] Result<void> finish(Task& task);

 private:
  struct Watched {
    std::string mind;
    std::string url;
    Position last = 0;
  };

  Home& home_;
  std::vector<Watched> watched_;
};

}  // namespace keepstone
