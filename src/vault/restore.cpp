#include "vault/restore.h"

#include "log/format.h"
#include "log/unlock.h"
#include "log/verify.h"
#include "memory/mind.h"
#include "memory/replacement.h"

namespace keepstone {
namespace {

/// The mind that is about to go may be all that knows of an erasure, after a crash. What cannot be
/// read of it is passed over.
Result<void> learn_from_outgoing(const MindFiles& files, const StorageKey& key,
                                 const Effects& effects) {
  Result<Database> db = open_mind_file(files.mind(), effects.vfs, key);
  if (!db)
    return db.error().code == Errc::needs_upgrade ? std::unexpected(db.error()) : Result<void>();
  if (const Result<Id> mind = recover_mind_id(*db))
    TRY(learn_erasures(files, *mind, erased_in_log(*db).value_or(ErasedIds())));
  // So that a crash while it is replaced loses none of it.
  std::ignore = db->integer("PRAGMA wal_checkpoint(TRUNCATE)");
  return {};
}

}  // namespace

Result<std::optional<StoredMind>> stored_on(const Shelf& shelf, Task& task, bool salvage) {
  auto manifest = TRY(salvage ? shelf.manifest_of_packs() : shelf.manifest());
  if (!manifest) return std::nullopt;
  Result<ErasedIds> erased = shelf.erasures();
  if (!erased && erased.error().code == Errc::corrupt) {
    task.notice(erased.error().message + " Only an erasure that a crash cut short depends on it.");
    erased = ErasedIds();
  }
  const auto load = [shelf, packs = manifest->packs](Assembly& assembly,
                                                     Task& loading) -> Result<void> {
    for (const Pack& pack : packs) {
      TRY(loading.keep_going());
      loading.report({"Reading the backup", pack.first, packs.back().last});
      for (EventRecord& record : TRY(shelf.read(pack))) TRY(assembly.add(std::move(record)));
    }
    return {};
  };
  return StoredMind{manifest->mind,
                    manifest->name,
                    manifest->made_at,
                    manifest->events(),
                    manifest->last_leaf,
                    manifest->was_encrypted,
                    TRY(std::move(erased)),
                    std::move(manifest->uses),
                    load};
}

Result<std::vector<StoredMind>> stored_in(const UnlockedBackup& backup, Task& task, bool salvage) {
  std::vector<StoredMind> minds;
  std::vector<Error> faults;
  for (const Path& shelf : TRY(backup.folder.shelves())) {
    auto stored = stored_on({shelf, backup.key}, task, salvage);
    if (stored && *stored) {
      minds.push_back(std::move(**stored));
    } else {
      faults.push_back(
          stored
              ? Error{Errc::corrupt,
                      fmt("{} has {}.", shelf.string(),
                          salvage ? "lost its first pack"
                                  : "no manifest: it was lost, or the backup was never finished")}
              : stored.error());
    }
  }
  if (minds.empty()) {
    if (faults.empty())
      return fail(Errc::not_found, "{} holds no mind.", backup.folder.path.string());
    return fail(faults.front().code, "{} {}", faults.front().message,
                salvage ? "README.txt there says how to read any others." : kIfBackupIsDamaged);
  }
  for (const Error& fault : faults)
    task.notice(fault.message + " That mind cannot be restored from here.");
  std::ranges::stable_sort(minds, std::greater(), &StoredMind::made_at);
  // A syncing service may have left an older copy of a shelf.
  std::set<std::pair<Id, std::string>> seen;
  std::erase_if(minds,
                [&](const StoredMind& mind) { return !seen.emplace(mind.id, mind.name).second; });
  return minds;
}

Result<Assembled> assemble(const StoredMind& stored, const MindFiles& target, const StorageKey& key,
                           const Effects& effects, Task& task) {
  ErasedIds erased = TRY(known_erasures(target, stored.id));
  erased.insert_range(stored.erased);
  Assembly assembly = TRY(Assembly::begin(target, key, std::move(erased), effects));
  TRY(stored.load(assembly, task));
  const std::int64_t reapplied = TRY(assembly.finish(stored.uses, task));
  TRY(assembly.verify(task));
  return Assembled{std::move(assembly), reapplied};
}

Result<std::int64_t> restore_mind(const StoredMind& stored, const MindFiles& target,
                                  const Effects& effects, Task& task) {
  const StorageKey key = TRY(unlock(target, task));
  TRY(create_private_folder(target.home));
  // Held throughout, so that no erasure falls between the draft and its taking over.
  const FileLock lock = TRY(FileLock::acquire(target.lock()));
  TRY(learn_from_outgoing(target, key, effects));
  // With a list under each name, the two are known for twins.
  TRY(learn_erasures({target.home, stored.name}, stored.id, {}));
  StoredMind trimmed = stored;
  trimmed.erased.merge(TRY(known_erasures(target.home, stored.id)));
  const Assembled draft = TRY(assemble(trimmed, target, key, effects, task));
  TRY(learn_erasures(target, stored.id, trimmed.erased));
  // The old key has signed events that this copy may lack, so it must never sign again.
  for (const Path& file : {target.key(), target.head()}) TRY(remove_file(file));
  if (path_exists(target.key().parent_path())) TRY(sync_folder(target.key().parent_path()));
  TRY(replace_mind_file(target, draft.assembly.files().mind()));
  return draft.erased;
}

}  // namespace keepstone
