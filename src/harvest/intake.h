#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "harvest/origins.h"
#include "harvest/reading.h"
#include "harvest/sources.h"
#include "memory/mind.h"

namespace keepstone {

/// How the owner wants what comes in to be filed.
struct Filing {
  std::string project;
  Privacy privacy = Privacy::private_;
};

struct IntakeCounts {
  std::int64_t added = 0;
  std::int64_t unchanged = 0;
  /// Forgotten earlier, and so not let in again.
  std::int64_t held_back = 0;
};

/// Stores the records of one import, a batch to a transaction. Each is searchable by keyword once
/// its batch commits, and the writers' lock is free between batches.
class Intake {
 public:
  Intake(Mind& mind, Filing filing, Task& task);

  void begin_file(const SourceFile& file);
  [[nodiscard]] Result<void> add(const Format& format, Record record);
  /// Commits what is waiting. Call it at the end.
  [[nodiscard]] Result<void> flush();

  [[nodiscard]] const Id& run() const { return run_; }
  /// Of what has been committed.
  [[nodiscard]] const IntakeCounts& counts() const { return counts_; }

 private:
  struct Conversation {
    std::string id;
    bool has_title = false;
  };
  struct FileState {
    std::string path;
    std::string_view source;
    std::optional<Origins> origins;
    TextMap<Conversation> conversations;
  };
  struct Waiting {
    Record record;
    Origin origin;
    std::shared_ptr<FileState> file;
  };

  [[nodiscard]] Result<void> store(Waiting& waiting, Recorder& recorder, IntakeCounts& counts);
  [[nodiscard]] Body body_of(Waiting& waiting, const Conversation& conversation) const;
  [[nodiscard]] Result<void> store_title(const Record& record, Conversation& conversation,
                                         Privacy privacy, Recorder& recorder);

  Mind* mind_;
  Filing filing_;
  Task* task_;
  Id run_;
  IntakeCounts counts_;
  std::shared_ptr<FileState> file_;
  std::vector<Waiting> batch_;
  std::size_t batch_bytes_ = 0;
};

}  // namespace keepstone
