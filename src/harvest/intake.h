#pragma once

#include <cstdint>
#include <future>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "harvest/arrival.h"
#include "harvest/gap.h"
#include "harvest/siblings.h"
#include "memory/door.h"

namespace keepstone {

/// How the owner wants what comes in to be stored.
struct Filing {
  /// In place of any that the files give.
  std::string project;
  Privacy privacy = Privacy::private_;
  bool keep_secrets = false;
  /// Lets in again what was forgotten.
  bool readmit = false;
  /// Counts, and stores nothing.
  bool is_dry_run = false;
  /// The agent that brought it, and the consents under which it is kept.
  std::string agent;
  std::vector<std::string> consents;
  std::vector<Gap> gaps;
  /// What is new here is left out if one of these minds has had it.
  std::vector<MindFiles> siblings;
  /// Told of each item as it is added, perhaps on another thread.
  std::function<void(const Id&)> on_added;
  /// Leaves out what does not belong in this mind.
  std::function<bool(std::string_view source, const Record&, std::string_view path)> belongs;
};

struct IntakeCounts {
  std::int64_t added = 0;
  /// Of those added: newer versions of an item, and items that had been forgotten.
  std::int64_t updated = 0;
  std::int64_t readmitted = 0;
  std::int64_t unchanged = 0;
  /// Forgotten earlier, and so not let in again.
  std::int64_t held_back = 0;
  std::int64_t in_gaps = 0;
  std::int64_t in_siblings = 0;
  DoorCounts door;
  std::map<std::string, std::int64_t, std::less<>> added_by_source;
};

/// Stores the records of one import, a batch to a transaction. Each is searchable by keyword once
/// its batch commits, and the writers' lock is free between batches. A full batch is written by a
/// second thread while the next is read, so the mind is the intake's until `flush` returns.
class Intake {
 public:
  /// The item that an attachment belongs to.
  struct Owner {
    std::optional<Id> id;
    bool is_held_back = false;
    std::string source;
    std::string conversation;
    std::string project;
    Privacy privacy = Privacy::private_;
    std::optional<Time> occurred_at;
  };

  Intake(Mind& mind, Filing filing, Task& task);

  void begin_file(const SourceFile& file);
  [[nodiscard]] Result<void> add(std::string_view source, Record record);
  /// Calls `transcribe` only if the recording is to be stored and the mind lacks its text, and
  /// then commits at once. An empty transcript is left out.
  [[nodiscard]] Result<void> add_recording(std::string_view source, Record record,
                                           const std::function<Result<std::string>()>& transcribe);
  /// Adds a file that an item names among its assets.
  [[nodiscard]] Result<void> attach(Record file, const Owner& owner);
  /// Commits what is waiting. Call it at the end.
  [[nodiscard]] Result<void> flush();

  /// Waits for the batch that is being written, if there is one.
  [[nodiscard]] Result<void> settle();

  [[nodiscard]] const Id& run() const { return run_; }
  /// Of what has been committed. Only after `flush` or `settle`, as is `assets`.
  [[nodiscard]] const IntakeCounts& counts() const { return counts_; }
  /// The assets that committed records have named, each with the first item to name it.
  [[nodiscard]] const TextMap<Owner>& assets() const { return assets_; }

 private:
  struct Conversation {
    std::string id;
    std::string title;
    bool has_lost_an_item = false;
  };
  struct FileState {
    std::string source_ref;
    std::optional<Origins> origins;
    TextMap<Conversation> conversations;
    Owner last_turn;
  };
  /// All that can be worked out before the lock is taken.
  struct Waiting {
    Record record;
    Body body;
    Origin origin{};
    std::optional<Origin> live_origin;
    bool is_in_gap = false;
    bool is_in_sibling = false;
    DocumentNames names;
    DoorCounts door;
    std::shared_ptr<FileState> file;
    std::optional<Owner> owner;
    std::optional<Analysis> analysis;
  };

  [[nodiscard]] Result<void> enqueue(std::string_view source, Record record,
                                     std::optional<Owner> owner);
  [[nodiscard]] Result<void> write(std::vector<Waiting>& batch);
  [[nodiscard]] Body take_body(std::string_view source, Record& record) const;
  [[nodiscard]] Result<void> store(Waiting& waiting, IntakeCounts& counts);
  [[nodiscard]] static Conversation* join_conversation(Waiting& waiting, const Arrival& arrival);
  [[nodiscard]] Result<Id> store_new(Waiting& waiting, const Arrival& arrival,
                                     IntakeCounts& counts);
  [[nodiscard]] Result<void> store_title(const Waiting& waiting, Conversation& conversation);

  Mind* mind_;
  Filing filing_;
  Task* task_;
  Ledger ledger_;
  Siblings siblings_;
  Id run_;
  IntakeCounts counts_;
  TextMap<Owner> assets_;
  std::shared_ptr<FileState> file_;
  std::vector<Waiting> batch_;
  std::size_t batch_bytes_ = 0;
  /// The store's own belongs to the thread that writes.
  Analyzer analyzer_;
  std::vector<Waiting> written_;
  /// Last, so that the thread ends before anything that it uses.
  std::future<Result<void>> writing_;
};

}  // namespace keepstone
