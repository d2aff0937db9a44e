#include "memory/verification.h"

#include "index/vector_rows.h"
#include "log/format.h"
#include "log/unlock.h"
#include "log/verify.h"
#include "memory/item.h"
#include "memory/local_state.h"
#include "memory/replay_check.h"
#include "memory/upgrade.h"
#include "memory/views.h"

namespace keepstone {
namespace {

Result<void> check_structure(Database& db, Problems& problems) {
  // SQLite's findings can quote the file's bytes, so they are not passed on.
  if (TRY(db.bytes("PRAGMA integrity_check(1)")) != "ok") {
    problems.add(
        "The file's tables and their indexes disagree. If no event is named here, "
        "`keepstone rebuild` may mend it.");
  }
  return {};
}

Result<void> check_views(Database& db, Problems& problems) {
  Rows unlisted = TRY(db.query(
      "SELECT e.bytes FROM envelopes e JOIN bodies b USING (position) WHERE b.salt IS NOT NULL"
      " AND NOT EXISTS (SELECT 1 FROM items i WHERE i.position = e.position)"
      " AND position NOT IN (SELECT position FROM copies UNION SELECT position FROM set_aside)"));
  while (TRY(unlisted.next())) {
    if (const auto envelope = decode_envelope(unlisted.bytes(0)); envelope && kind_of(*envelope)) {
      problems.add(fmt("Event {} is whole, but the views lack it. Run `keepstone rebuild`.",
                       envelope->id.text()));
    }
  }
  if (TRY(db.integer("SELECT 1 FROM items LEFT JOIN bodies USING (position) WHERE salt IS NULL"))) {
    problems.add("The views list an item that the log does not hold. Run `keepstone rebuild`.");
  }
  TRY(KeywordIndex(db).check());
  return check_vectors(db);
}

enum class Views : std::uint8_t { just_built, to_replay };

Result<void> check_file(const StorageKey& key, const MindFiles& files, const Effects& effects,
                        Views views, Task& task, Problems& problems, std::int64_t& events) {
  Database opened = TRY(open_mind_file(files.mind(), effects.vfs, key));
  opened.leave_untouched();
  TRY(upgrade_if_old(opened, files, key, effects, task));
  const MindIdentity identity = EventLog(opened).identity().value_or(MindIdentity{});
  Store store(std::move(opened), identity);
  Database& db = store.db;
  // The head and the snapshot are taken between two writes, so that they agree. A home that cannot
  // be written to has no writers to wait for.
  std::optional<Result<FileLock>> lock(FileLock::acquire(files.lock()));
  const Transaction snapshot = TRY(db.begin_read());
  const Id mind = TRY(recover_mind_id(db));
  const std::optional<RecordedWriter> own = RecordedWriter::load(files, mind);
  lock.reset();
  if (!own || !own->head) {
    task.notice(
        "This home has no record of the mind's last checkpoint, so a loss of its newest events "
        "together with their checkpoints cannot be ruled out.");
  }
  events = TRY(verify_log(db, mind, own, problems, task));
  const bool log_is_whole = problems.empty();
  TRY(check_structure(db, problems));
  if (!log_is_whole || TRY(kViewsVersion.get(db)) != kCurrentViewsVersion) return {};
  TRY(check_views(db, problems));
  if (!problems.empty() || views == Views::just_built) return {};
  return check_views_by_replay(store, problems, task);
}

Result<Verification> verdict_on(const StorageKey& key, const MindFiles& files,
                                const Effects& effects, Views views, Task& task) {
  Problems problems;
  Verification verdict;
  if (const auto checked = check_file(key, files, effects, views, task, problems, verdict.events);
      !checked) {
    if (checked.error().code != Errc::corrupt) return std::unexpected(checked.error());
    const std::string& message = checked.error().message;
    problems.add(message.substr(0, message.find(" Run `keepstone verify`")));
  }
  verdict.problems = problems.sentences();
  return verdict;
}

}  // namespace

Result<Verification> verify_mind(const MindFiles& files, const Effects& effects, Task& task) {
  return verdict_on(TRY(unlock(files, task)), files, effects, Views::to_replay, task);
}

Result<Verification> verify_mind_with(const StorageKey& key, const MindFiles& files,
                                      const Effects& effects, Task& task) {
  return verdict_on(key, files, effects, Views::just_built, task);
}

}  // namespace keepstone
