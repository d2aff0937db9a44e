#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/sqlite.h"
#include "base/task.h"
#include "log/writer.h"

namespace keepstone {

/// What is wrong with a mind, a sentence each.
class Problems {
 public:
  /// Past the first thousand, problems are counted but not kept.
  void add(std::string problem);

  [[nodiscard]] bool empty() const { return count_ == 0; }
  [[nodiscard]] std::vector<std::string> sentences() const;

 private:
  std::vector<std::string> kept_;
  std::int64_t count_ = 0;
};

/// The mind's id from its genesis event, or from a checkpoint if that event is damaged.
[[nodiscard]] Result<Id> recover_mind_id(Database& db);

/// Checks every envelope against its leaf, every body against its commitment or an erasure, every
/// writer's sequence and checkpoints, and the log against the head recorded beside `own` key.
/// Returns how many events it read. Run it in one read transaction.
[[nodiscard]] Result<std::int64_t> verify_log(Database& db, const Id& mind,
                                              const std::optional<RecordedWriter>& own,
                                              Problems& problems, Task& task);

}  // namespace keepstone
