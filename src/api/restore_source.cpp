#include "api/restore_source.h"

#include "api/backup_steps.h"
#include "base/text.h"
#include "vault/export_reader.h"

namespace keepstone {
namespace {

/// The folder itself, one that it is inside, or the only one that it holds, as after unpacking.
Result<Path> find_copy(const Path& named) {
  constexpr int kDeepest = 4;
  if (!path_exists(named))
    return fail(Errc::not_found, "There is no {}. Check the path, and that its disk is connected.",
                named.string());
  const auto is_a_copy = [](const Path& path) {
    return is_export_folder(path) || is_backup_folder(path);
  };
  Path path = named;
  for (int up = 0; up < kDeepest; ++up, path = path.parent_path()) {
    if (is_a_copy(path)) return path;
  }
  std::vector<std::string> inside = names_in(named).value_or(std::vector<std::string>());
  std::erase_if(inside, [&](const std::string& name) { return !is_a_copy(named / name); });
  if (inside.size() == 1) return real_path(named / inside.front());
  if (!inside.empty())
    return fail(Errc::ambiguous, "{} holds {}. Name one of them.", named.string(),
                join(inside, " and "));
  return fail(Errc::invalid_input,
              "{} is neither a backup nor an export of Keepstone's. If it is an archive of one, "
              "unpack it first. `keepstone import` takes other programs' exports.",
              named.string());
}

/// The home's copy of the key stands in for one that is damaged.
Result<UnlockedBackup> unlock_backup(Call& call, const Path& path) {
  const std::string passphrase = TRY(backup_passphrase(path, false, call.task));
  Result<UnlockedBackup> unlocked = UnlockedBackup::open(path, passphrase);
  if (unlocked || unlocked.error().code == Errc::needs_upgrade) return unlocked;
  BackupList list = BackupList::load(call.home.path()).value_or(BackupList());
  const RegisteredBackup* known = list.present_at(path);
  const auto key =
      known == nullptr ? std::nullopt : AgeKey::unwrap(known->folder.wrapped_key, passphrase);
  return key ? UnlockedBackup{known->folder, *key} : unlocked;
}

}  // namespace

Result<RestoreSource> open_restore_source(Call& call) {
  const Path path = TRY(find_copy(folder_named(call.request.text("path"))));
  if (is_export_folder(path)) return RestoreSource{path, {}, {TRY(stored_in_export(path))}};
  const UnlockedBackup backup = TRY(unlock_backup(call, path));
  return RestoreSource{path, backup,
                       TRY(stored_in(backup, call.task, call.request.flag("salvage")))};
}

}  // namespace keepstone
