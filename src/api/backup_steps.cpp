#include "api/backup_steps.h"

#include "access/registry_copy.h"
#include "vault/twins.h"

namespace keepstone {
namespace {

constexpr std::string_view kSettingsInBackup = "config.toml";
constexpr std::string_view kAuditInBackup = "audit";
constexpr std::size_t kShortestGoodPassphrase = 12;

/// The folder's record as it will be once this mind's erasures have reached it. Taken beforehand,
/// so that one that comes meanwhile stays due.
Result<std::vector<HeldMind>> once_erased(const RegisteredBackup& backup, Mind& mind) {
  TRY(erasures_of(mind));
  const std::vector<std::string> twins = TRY(twins_of(mind));
  std::vector<HeldMind> minds = backup.minds;
  for (HeldMind& held : minds) {
    if (held.id == mind.store().identity.id && !std::ranges::contains(twins, held.name))
      held.erasures =
          digest_of(TRY(known_erasures(MindFiles{mind.files().home, held.name}, held.id)));
  }
  return minds;
}

}  // namespace

Path folder_named(std::string_view typed) {
  const Path path = real_path(absolute_path(typed));
  return path.has_filename() ? path : path.parent_path();
}

Result<void> check_is_a_place_for_copies(const Home& home, const Path& folder) {
  std::error_code ignored;
  if (path_exists(folder) && !std::filesystem::is_directory(folder, ignored))
    return fail(Errc::invalid_input, "{} is not a folder that can be read. Name another.",
                folder.string());
  if (is_inside(folder, real_path(home.path())))
    return fail(Errc::invalid_input, "{} is inside Keepstone's home. Name a folder outside it.",
                folder.string());
  return {};
}

Result<std::string> backup_passphrase(const Path& folder, bool is_new, Task& task) {
  std::optional<std::string> passphrase = environment("KEEPSTONE_BACKUP_PASSPHRASE");
  if (!passphrase && !task.ask_secret) {
    return fail(Errc::locked,
                "The backup in {} needs {} passphrase. Put it in KEEPSTONE_BACKUP_PASSPHRASE, or "
                "run this in a terminal.",
                folder.string(), is_new ? "a" : "its");
  }
  if (!passphrase) {
    passphrase = TRY(task.ask_secret(is_new ? "Choose a passphrase for this backup: "
                                            : fmt("Passphrase of {}: ", folder.string())));
    if (passphrase->empty())
      return fail(Errc::invalid_input, "The passphrase is empty, so nothing was changed.");
    if (is_new && TRY(task.ask_secret("Once more: ")) != *passphrase)
      return fail(Errc::invalid_input, "The two differ, so nothing was changed. Try again.");
  }
  if (!is_new) return std::move(*passphrase);
  task.notice(
      fmt("Keep the passphrase somewhere safe: without it nobody can restore this backup.{}",
          passphrase->size() < kShortestGoodPassphrase
              ? " It is short enough to be guessed by whoever gets the folder."
              : ""));
  return std::move(*passphrase);
}

Result<BackedUp> back_up_to(BackupRegister& backups, RegisteredBackup& backup, Mind& mind,
                            Task& task) {
  const Id id = mind.store().identity.id;
  backup.hold(mind.files().name, id);
  TRY(backups.save());
  std::vector<HeldMind> after = TRY(once_erased(backup, mind));
  const BackedUp done = TRY(back_up(mind, backup.folder, task));
  backup.minds = std::move(after);
  backup.hold(mind.files().name, id).backed_up_at = mind.effects().now();
  TRY(backups.save());
  return done;
}

Result<void> erase_in(BackupRegister& backups, RegisteredBackup& backup, Mind& mind, Task& task) {
  std::vector<HeldMind> after = TRY(once_erased(backup, mind));
  TRY(erase_from_backup(mind, backup.folder, task));
  backup.minds = std::move(after);
  return backups.save();
}

Result<void> back_up_home_files(Home& home, RegisteredBackup& backup) {
  if (backup.only.empty()) {
    TRY(home.audit().flush());
    TarFiles files = {{std::string(kAuditInBackup), TRY(copy_registry(home.registry()))}};
    if (path_exists(home.settings_file()))
      files.emplace(kSettingsInBackup, TRY(read_file(home.settings_file())));
    TRY(backup.folder.save_home_files(files));
  }
  backup.has_stale_audit = false;
  return {};
}

Result<void> adopt_home_files(Home& home, const TarFiles& files, Task& task) {
  if (const auto settings = files.find(kSettingsInBackup);
      settings != files.end() && !path_exists(home.settings_file())) {
    TRY(replace_file(home.settings_file(), settings->second));
    task.notice("The settings were restored too. `keepstone config` shows them.");
  }
  const auto audit = files.find(kAuditInBackup);
  return audit == files.end() ? Result<void>()
                              : adopt_registry(home.registry(), audit->second, task);
}

}  // namespace keepstone
