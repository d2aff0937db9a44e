#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "sync/postgres.h"
#include "sync/receiving.h"

namespace keepstone {

/// A place in a log, with the id of the event there, so that a log that was replaced or has lost
/// its end is noticed.
struct Bookmark {
  std::int64_t number = 0;
  Id id;

  friend bool operator==(const Bookmark&, const Bookmark&) = default;
};

/// How far a node has read the database's log, and how much of its own the database has.
struct TeamProgress {
  Bookmark pulled;
  Bookmark pushed;

  friend bool operator==(const TeamProgress&, const TeamProgress&) = default;
};

/// The logs of minds, kept in PostgreSQL for several nodes. Nodes check what they read there as
/// they check a peer's events.
class TeamLog {
 public:
  /// Makes the tables if the database lacks them.
  [[nodiscard]] static Result<TeamLog> open(Postgres database);

  struct Listed {
    Id id;
    std::string name;
  };
  [[nodiscard]] Result<std::vector<Listed>> minds();
  /// Does nothing if it is there. Fails if another mind has the name.
  [[nodiscard]] Result<void> add_mind(const Id& mind, const std::string& name);
  [[nodiscard]] Result<Entry> genesis_of(const Id& mind);

  /// Stores in the mind what the database has and it lacks.
  [[nodiscard]] Result<void> pull(Mind& mind, TeamProgress& progress, Arrivals& arrivals,
                                  Task& task);
  /// The reverse. On success the database has committed every signed event of the mind, and has
  /// dropped the bodies that those erase. Says how many were new to it.
  [[nodiscard]] Result<std::int64_t> push(Mind& mind, TeamProgress& progress, Task& task);

 private:
  explicit TeamLog(Postgres database) : database_(std::move(database)) {}

  [[nodiscard]] Result<void> check_progress(Mind& mind, TeamProgress& progress);
  [[nodiscard]] Result<Batch> read_after(const Id& mind, std::int64_t number);
  [[nodiscard]] Result<std::int64_t> append(const Id& mind, const Batch& batch,
                                            TeamProgress& progress, Task& task);
  [[nodiscard]] Result<void> rewrite_table();

  Postgres database_;
};

}  // namespace keepstone
