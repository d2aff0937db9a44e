#include "memory/mind.h"

#include "log/format.h"
#include "log/unlock.h"
#include "log/writer.h"
#include "memory/local_state.h"
#include "memory/replacement.h"
#include "memory/scrub.h"
#include "memory/shared_caches.h"
#include "memory/spare.h"
#include "memory/standing.h"
#include "memory/upgrade.h"

namespace keepstone {
namespace {

/// How long scrubbing waits for readers: a while when it is the point of the command, and barely
/// when it is a retry on the way to something else.
constexpr int kErasurePatience = 3000;
constexpr int kRetryPatience = 20;

Result<void> create_views(Store& store, Task& task) {
  Transaction transaction = TRY(store.db.begin_write());
  TRY(rebuild_views(store, task));
  return transaction.commit();
}

/// Builds the file under another name, so that a mind that exists is always whole.
Result<Path> draft_mind(const MindFiles& files, const StorageKey& key, const Effects& effects,
                        const std::function<Result<void>(Database&)>& begin_log) {
  Path draft = with_suffix(files.mind(), ".new");
  for (const Path& stale : {draft, with_suffix(draft, "-journal")}) TRY(remove_file(stale));
  {
    Database db = TRY(create_mind_file(draft, effects.vfs, key));
    TRY(migrate(db, migrations()));
    TRY(begin_log(db));
    const MindIdentity identity = TRY(EventLog(db).identity());
    Store store(std::move(db), identity);
    Task quiet;
    TRY(create_views(store, quiet));
    TRY(keep_a_wal(store.db));
  }
  return draft;
}

Result<void> create_mind(const MindFiles& files, const StorageKey& key, const Effects& effects) {
  for (const char* stale : {"-wal", "-shm"}) TRY(remove_file(with_suffix(files.mind(), stale)));
  const auto found = [&](Database& db) -> Result<void> {
    TRY(Writer::found(db, files, effects));
    return {};
  };
  return rename_durably(TRY(draft_mind(files, key, effects, found)), files.mind());
}

Result<std::unique_ptr<Store>> store_in_memory(const Effects& effects) {
  Database db = TRY(Database::in_memory());
  TRY(migrate(db, migrations()));
  return std::make_unique<Store>(std::move(db), MindIdentity{.secret = effects.random<32>()});
}

}  // namespace

Result<Event> Recorder::record(Draft draft, const Analysis* ready) {
  draft.extensions.insert_range(*stamp_);
  Event event = TRY(appender_->append(std::move(draft)));
  TRY(views_->apply(event, ready));
  return event;
}

Mind::Mind(MindFiles files, Effects effects, std::unique_ptr<Store> store, bool is_on_disk)
    : files_(std::move(files)),
      effects_(std::move(effects)),
      store_(std::move(store)),
      caches_(is_on_disk ? SharedCaches::of(files_.mind(), store_->db)
                         : std::make_shared<SharedCaches>()),
      is_on_disk_(is_on_disk) {}

bool Mind::exists(const MindFiles& files) {
  // The spare is made second, so it is looked for first.
  return path_exists(files.spare()) || path_exists(files.mind());
}

Result<Mind> Mind::open(const MindFiles& files, const Effects& effects, Task& task) {
  const StorageKey key = TRY(unlock(files, task));
  Result<Mind> mind = open_with(key, files, effects, task);
  if (mind && !mind->is_stale()) return mind;
  // Another process may have converted it meanwhile.
  const StorageKey key_now = TRY(unlock(files, task));
  if (!mind && key_now == key) return mind;
  return open_with(key_now, files, effects, task);
}

Result<Mind> Mind::open_with(const StorageKey& key, const MindFiles& files, const Effects& effects,
                             Task& task) {
  Database db = TRY(open_mind_file(files.mind(), effects.vfs, key));
  TRY(upgrade_if_old(db, files, key, effects, task));
  auto identity = EventLog(db).identity();
  if (!identity) db.leave_untouched();
  const MindIdentity known = TRY(std::move(identity));
  Mind mind(files, effects, std::make_unique<Store>(std::move(db), known), true);
  mind.storage_key_ = key;
  if (path_exists(conversion_draft(files))) {
    if (const auto lock = FileLock::acquire_if_free(files.lock()))
      std::ignore = remove_conversion_draft(files);
  }
  TRY(mind.bring_up_to_date(task));
  return mind;
}

Result<Mind> Mind::open_or_create(const MindFiles& files, const Effects& effects, Task& task) {
  if (!exists(files)) {
    TRY(create_private_folder(files.home));
    const FileLock lock = TRY(FileLock::acquire(files.lock()));
    if (!exists(files)) TRY(create_mind(files, TRY(unlock(files, task)), effects));
  }
  return open(files, effects, task);
}

Result<Mind> Mind::create_replica(const MindFiles& files,
                                  const std::function<Result<void>(Database&)>& seed,
                                  const Effects& effects, Task& task) {
  TRY(create_private_folder(files.home));
  const auto join = [&](Database& db) -> Result<void> {
    TRY(seed(db));
    TRY(Writer::start(db, files, TRY(EventLog(db).identity()).id, "joined", effects));
    return {};
  };
  {
    const FileLock lock = TRY(FileLock::acquire(files.lock()));
    TRY(replace_mind_file(files, TRY(draft_mind(files, TRY(unlock(files, task)), effects, join))));
  }
  return open(files, effects, task);
}

Result<Mind> Mind::empty(const MindFiles& files, const Effects& effects) {
  std::unique_ptr<Store> store = TRY(store_in_memory(effects));
  Task quiet;
  TRY(create_views(*store, quiet));
  return Mind(files, effects, std::move(store), false);
}

Result<Mind> Mind::from_spare(const MindFiles& files, const Effects& effects, Task& task) {
  std::unique_ptr<Store> store = TRY(store_in_memory(effects));
  TRY(Spare(files.spare(), effects.vfs, TRY(unlock(files, task))).load_into(store->db));
  TRY(create_views(*store, task));
  return Mind(files, effects, std::move(store), false);
}

Result<void> Mind::check_can_understand() const {
  const bool views_are_newer = TRY(kViewsVersion.get(store_->db)) > kCurrentViewsVersion;
  if (views_are_newer || TRY(format_of(store_->db)) > current_format() ||
      !std::ranges::all_of(TRY(store_->log.kinds_to_understand()), is_understood)) {
    store_->db.leave_untouched();
    return fail(Errc::needs_upgrade,
                "A later Keepstone has written to {}, in a way that this one must not ignore. "
                "Upgrade Keepstone.",
                files_.mind().string());
  }
  return {};
}

Result<void> Mind::bring_up_to_date(Task& task) {
  TRY(check_can_understand());
  const auto views_are_old = [this]() -> Result<bool> {
    return TRY(kViewsVersion.get(store_->db)) < kCurrentViewsVersion;
  };
  const bool has_work = TRY(views_are_old()) || TRY(is_scrub_owed(store_->db));
  if (!has_work && path_exists(files_.spare())) return {};
  Result<FileLock> turn = take_turn();
  // A home that cannot be written to can do without a spare.
  if (!turn && !has_work) return {};
  const FileLock lock = TRY(std::move(turn));
  if (TRY(views_are_old())) {
    TRY(create_views(*store_, task));
    task.notice(
        "The indexes were rebuilt for this release. `keepstone embed` restores the vectors.");
  }
  tidy_up(task, kRetryPatience);
  return {};
}

Result<Transaction> Mind::read() {
  Transaction snapshot = TRY(store_->db.begin_read());
  const std::int64_t end = TRY(store_->feed.end());
  bool has_lost_items = false;
  for (Change& change : TRY(store_->feed.after(seen_change_.value_or(end)))) {
    if (change.kind == Change::Kind::knowledge) continue;
    if (change.kind == Change::Kind::rebuild) {
      TRY(check_can_understand());
      change.last = INT32_MAX;
    }
    if (change.kind != Change::Kind::vectors) store_->cards.forget(change.first, change.last);
    if (change.kind != Change::Kind::passages && change.kind != Change::Kind::restated)
      store_->vectors.forget_codes(change.first, change.last);
    if (change.kind == Change::Kind::erasure || change.kind == Change::Kind::rebuild) {
      caches_->sketches.forget(change.first, change.last);
      has_lost_items = true;
    }
  }
  if (has_lost_items) caches_->vocabulary.drop_if_stale(*store_);
  store_->cards.trim();
  seen_change_ = end;
  return snapshot;
}

Result<FileLock> Mind::take_turn() const {
  invariant(is_on_disk_);
  // SQLite's own waiting is by polling, in which an import can starve a small write.
  FileLock lock = TRY(FileLock::acquire(files_.lock()));
  if (store_->db.has_moved()) {
    return fail(Errc::io,
                "{} was moved or replaced while this ran, so nothing was written. Start again.",
                files_.mind().string());
  }
  return lock;
}

Result<void> Mind::commit(const std::function<Result<void>()>& change) {
  Transaction transaction = TRY(store_->db.begin_write());
  TRY(change());
  return transaction.commit();
}

Result<void> Mind::write(Task& task, const std::function<Result<void>(Recorder&)>& change) {
  return write_after(task, {}, change);
}

Result<void> Mind::write_after(Task& task, const std::function<Result<void>(const Writer&)>& admit,
                               const std::function<Result<void>(Recorder&)>& change) {
  const FileLock lock = TRY(take_turn());
  TRY(check_can_understand());
  const Writer writer = TRY(Writer::claim(store_->db, files_, store_->identity.id, effects_, task));
  if (path_exists(conversion_draft(files_))) TRY(remove_conversion_draft(files_));
  const bool was_owed = TRY(is_scrub_owed(store_->db));
  // A batch for a peer can end only where all that it holds is signed.
  if (admit) TRY(writer.seal(store_->db));
  TRY(commit([&]() -> Result<void> {
    if (admit) TRY(admit(writer));
    Appender appender = TRY(Appender::open(store_->db, writer.public_key(), effects_));
    ViewWriter views = TRY(ViewWriter::open(*store_));
    Recorder recorder(appender, views, stamp_);
    TRY(change(recorder));
    TRY(appender.finish());
    return views.finish(task);
  }));
  if (const auto sealed = writer.seal(store_->db); !sealed) {
    task.notice(fmt("The write is stored but not yet signed; the next one signs it. {}",
                    sealed.error().message));
  }
  tidy_up(task, was_owed ? kRetryPatience : kErasurePatience);
  return {};
}

Result<SigningKey> Mind::signing_key(Task& task) {
  const FileLock lock = TRY(take_turn());
  TRY(check_can_understand());
  const Writer writer = TRY(Writer::claim(store_->db, files_, store_->identity.id, effects_, task));
  TRY(writer.seal(store_->db));
  return writer.key();
}

Result<SigningKey> Mind::change_key(std::string_view reason) {
  const FileLock lock = TRY(take_turn());
  return TRY(Writer::start(store_->db, files_, store_->identity.id, reason, effects_)).key();
}

std::shared_ptr<void> Mind::stamp(Fields extensions) {
  stamp_ = std::move(extensions);
  return {this, [](Mind* mind) { mind->stamp_.clear(); }};
}

Result<void> Mind::write_views(Task& task, const std::function<Result<void>()>& change) {
  const FileLock lock = TRY(take_turn());
  TRY(check_can_understand());
  TRY(commit(change));
  tidy_up(task, kRetryPatience);
  return {};
}

void Mind::save_uses() {
  if (unsaved_uses_.empty() || !is_on_disk_) return;
  const auto save = [this]() -> Result<void> {
    const FileLock lock = TRY(FileLock::acquire_if_free(files_.lock()));
    // Its WAL may by now be another file's.
    if (is_stale()) return {};
    Transaction transaction = TRY(store_->db.begin_write(false));
    for (const Position position : unsaved_uses_) TRY(add_use(store_->db, position));
    return transaction.commit();
  };
  const int patience = store_->db.wait_up_to(kRetryPatience);
  if (save()) unsaved_uses_.clear();
  store_->db.wait_up_to(patience);
}

void Mind::resume_erasure() {
  if (!is_scrub_owed(store_->db).value_or(false)) {
    unfinished_erasure_.reset();
  } else if (const auto lock = FileLock::acquire_if_free(files_.lock()); lock && !is_stale()) {
    Task quiet;
    tidy_up(quiet, kRetryPatience);
  }
}

void Mind::tidy_up(Task& task, int patience_milliseconds) {
  if (const auto copied = Spare(files_.spare(), effects_.vfs, storage_key_).catch_up(*store_);
      !copied) {
    task.notice(fmt("The spare copy is behind until the next write. {}", copied.error().message));
  }
  unfinished_erasure_.reset();
  if (const auto scrubbed = scrub(store_->db, patience_milliseconds); !scrubbed) {
    unfinished_erasure_ = scrubbed.error().during(
        "Forgotten text is out of every answer, but may still be in the mind's files. Every "
        "command tries again to remove it. The obstacle");
  }
}

}  // namespace keepstone
