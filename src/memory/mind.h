#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "base/effects.h"
#include "base/places.h"
#include "base/task.h"
#include "log/appender.h"
#include "log/writer.h"
#include "memory/store.h"
#include "memory/views.h"

namespace keepstone {

struct SharedCaches;

/// Adds events, and their views with them, to the transaction of one `Mind::write`.
class Recorder {
 public:
  /// Each event gets the extensions in `stamp`.
  Recorder(Appender& appender, ViewWriter& views, const Fields& stamp)
      : appender_(&appender), views_(&views), stamp_(&stamp) {}

  [[nodiscard]] const PublicKey& writer() const { return appender_->writer(); }

  /// `ready` is the analysis of its body, if that has been made already.
  [[nodiscard]] Result<Event> record(Draft draft, const Analysis* ready = nullptr);

 private:
  Appender* appender_;
  ViewWriter* views_;
  const Fields* stamp_;
};

/// One person's memory: the log and its views in one file. Any number of processes may open it,
/// but each `Mind` is for one thread at a time.
class Mind {
 public:
  /// Whether there is, or was, a mind here. A spare copy alone counts: the mind is then lost, and
  /// must not be quietly replaced by an empty one.
  [[nodiscard]] static bool exists(const MindFiles& files);

  /// Migrates an older format, rebuilds older views and resumes an erasure, if it must. When it
  /// fails with `corrupt` or `needs_upgrade` the file is left as it was.
  [[nodiscard]] static Result<Mind> open(const MindFiles& files, const Effects& effects,
                                         Task& task);
  /// The same, for a copy whose key is in no file.
  [[nodiscard]] static Result<Mind> open_with(const StorageKey& key, const MindFiles& files,
                                              const Effects& effects, Task& task);
  /// A crash leaves a whole new mind, or none.
  [[nodiscard]] static Result<Mind> open_or_create(const MindFiles& files, const Effects& effects,
                                                   Task& task);

  /// Makes this home's replica of another device's mind, in place of any file that is there.
  /// `seed` stores the genesis event in the empty log. A crash leaves a whole replica, or none.
  [[nodiscard]] static Result<Mind> create_replica(
      const MindFiles& files, const std::function<Result<void>(Database&)>& seed,
      const Effects& effects, Task& task);

  /// Minds in memory, for reading only: one with nothing in it, and one made from the spare copy.
  [[nodiscard]] static Result<Mind> empty(const MindFiles& files, const Effects& effects);
  [[nodiscard]] static Result<Mind> from_spare(const MindFiles& files, const Effects& effects,
                                               Task& task);

  [[nodiscard]] Store& store() { return *store_; }
  [[nodiscard]] SharedCaches& caches() { return *caches_; }
  [[nodiscard]] const MindFiles& files() const { return files_; }
  [[nodiscard]] const Effects& effects() const { return effects_; }

  [[nodiscard]] const StorageKey& storage_key() const { return storage_key_; }

  /// The key that signs for this copy, with a checkpoint over all that it has written. What else
  /// it signs must not begin with "keepstone/", as a checkpoint does.
  [[nodiscard]] Result<SigningKey> signing_key(Task& task);

  /// Retires this copy's key for a new one, whose first event gives `reason`.
  [[nodiscard]] Result<SigningKey> change_key(std::string_view reason);

  /// Every event that this connection records has the extensions, until the result is dropped.
  [[nodiscard]] std::shared_ptr<void> stamp(Fields extensions);

  /// A snapshot with every write committed so far, by any process. Do not keep it past a request.
  [[nodiscard]] Result<Transaction> read();

  /// Commits all that `change` records, or nothing. Success means that it survives power loss.
  /// What follows the commit (the checkpoint, the spare copy, scrubbing) can fail only as a notice.
  [[nodiscard]] Result<void> write(Task& task,
                                   const std::function<Result<void>(Recorder&)>& change);
  /// The same, but first `admit` puts other writers' events into the log and the views.
  [[nodiscard]] Result<void> write_after(Task& task,
                                         const std::function<Result<void>(const Writer&)>& admit,
                                         const std::function<Result<void>(Recorder&)>& change);
  /// The same for a change to the views alone.
  [[nodiscard]] Result<void> write_views(Task& task, const std::function<Result<void>()>& change);

  /// Notes that somebody opened an item. `save_uses` writes the notes, once the reader has been
  /// answered. It never waits and never fails: a lost count is better than a slow read.
  void note_use(Position position) { unsaved_uses_.push_back(position); }
  void save_uses();

  /// Whether its file has been deleted or replaced since it was opened.
  [[nodiscard]] bool is_stale() const { return is_on_disk_ && store_->db.has_moved(); }

  /// Tries again to finish an erasure that a reader held up. It never waits for a writer.
  void resume_erasure();

  /// Why erased text may still be in the file, after the last attempt to scrub it.
  [[nodiscard]] const std::optional<Error>& unfinished_erasure() const {
    return unfinished_erasure_;
  }

 private:
  Mind(MindFiles files, Effects effects, std::unique_ptr<Store> store, bool is_on_disk);

  [[nodiscard]] Result<FileLock> take_turn() const;
  [[nodiscard]] Result<void> check_can_understand() const;
  [[nodiscard]] Result<void> bring_up_to_date(Task& task);
  [[nodiscard]] Result<void> commit(const std::function<Result<void>()>& change);
  void tidy_up(Task& task, int patience_milliseconds);

  MindFiles files_;
  Effects effects_;
  std::unique_ptr<Store> store_;
  /// Declared after the store, so that it is let go of while the file is still open.
  std::shared_ptr<SharedCaches> caches_;
  bool is_on_disk_;
  StorageKey storage_key_;
  /// The last change that the codes and cards in memory reflect.
  std::optional<std::int64_t> seen_change_;
  std::optional<Error> unfinished_erasure_;
  std::vector<Position> unsaved_uses_;
  Fields stamp_;
};

}  // namespace keepstone
