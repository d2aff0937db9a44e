#include "api/repairing.h"

#include "api/backup_steps.h"
#include "api/embedding.h"
#include "base/text.h"
#include "log/unlock.h"
#include "vault/repair.h"
#include "vault/twins.h"

namespace keepstone {
namespace {

/// A mind whose first event is lost cannot make its key to them, so that takes the passphrase.
Result<std::vector<Shelf>> shelves_of(const BackupList& list, const MindFiles& files,
                                      const std::optional<MindIdentity>& identity, Task& task) {
  std::vector<Shelf> shelves;
  for (const auto& [folder, only, minds, has_stale_audit] : list.backups) {
    if (!std::ranges::contains(minds, files.name, &HeldMind::name)) continue;
    if (!folder.is_there()) {
      task.notice(fmt("The backup in {} cannot be reached.", folder.path.string()));
      continue;
    }
    std::optional<AgeKey> key =
        identity.transform([&](const MindIdentity& mind) { return folder.key_for(mind); });
    if (!key)
      key = AgeKey::unwrap(folder.wrapped_key, TRY(backup_passphrase(folder.path, false, task)));
    if (!key)
      task.notice(fmt("That passphrase does not open the backup in {}.", folder.path.string()));
    for (const HeldMind& held : minds) {
      if (key && held.name == files.name)
        shelves.emplace_back(folder.shelf_for(held.id, held.name), *key);
    }
  }
  return shelves;
}

}  // namespace

Result<std::vector<std::string>> repair_from_backups(Call& call) {
  const MindFiles& files = call.session.files();
  const Effects& effects = call.home.effects();
  const StorageKey key = TRY(unlock(files, call.task));
  Result<Mended> mended;
  {
    const BackupRegister backups = TRY(BackupRegister::open(files.home));
    const std::vector<Shelf> shelves =
        TRY(shelves_of(backups, files, identity_if_readable(files, key, effects), call.task));
    mended = repair_mind(files, key, shelves, effects, call.task);
  }
  if (!mended && mended.error().code == Errc::corrupt) {
    call.task.notice(
        fmt("Nothing was changed, because a repair would lose events. {}", mended.error().message));
    return {};
  }
  const Mended done = TRY(std::move(mended));
  TRY(embed_after_write(call, *TRY(call.session.existing_mind(call.task))));
  call.session.release(call.task);
  return std::vector{fmt(
      "The mind's file and indexes were made anew from its {}{}.", counted(done.events, "event"),
      done.taken == 0 ? "" : fmt(", with {} taken from a backup", with_commas(done.taken)))};
}

}  // namespace keepstone
