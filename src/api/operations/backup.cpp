#include "api/backup_json.h"
#include "api/backup_steps.h"
#include "api/backups.h"
#include "api/confinement.h"
#include "api/table.h"
#include "base/text.h"
#include "vault/trial_restore.h"

namespace keepstone {
namespace {

Result<BackupFolder> folder_to_register(Call& call, const BackupList& list, const Path& path) {
  if (is_backup_folder(path)) {
    // One that has been moved or copied.
    for (const RegisteredBackup& known : list.backups) {
      BackupFolder there{path, known.folder.recipient, known.folder.wrapped_key};
      if (there.is_there()) return there;
    }
    return TRY(UnlockedBackup::open(path, TRY(backup_passphrase(path, false, call.task)))).folder;
  }
  const auto is_here = [&](const RegisteredBackup& known) { return known.folder.path == path; };
  if (std::ranges::any_of(list.backups, is_here) && !call.request.flag("new")) {
    return fail(Errc::unreachable,
                "The backup that was in {} is not there now. Connect its disk, or add --new to "
                "start another in that place.",
                path.string());
  }
  TRY(BackupFolder::check_is_free(path));
  return BackupFolder::create(path, TRY(backup_passphrase(path, true, call.task)),
                              call.home.effects());
}

Result<RegisteredBackup*> register_folder(Call& call, BackupRegister& backups, const Path& path) {
  const std::string& named = call.caller.mind;
  RegisteredBackup* backup = backups.present_at(path);
  if (backup == nullptr) {
    backup = &backups.enrol(TRY(folder_to_register(call, backups, path)),
                            named.empty() ? std::vector<std::string>() : std::vector{named});
  }
  if (!named.empty() && !backup->takes(named)) backup->only.push_back(named);
  if (named.empty() && !backup->only.empty()) {
    call.task.notice(fmt("That folder takes only {}. To add a mind, give it with --mind NAME.",
                         join(backup->only, ", ")));
  }
  TRY(backups.save());
  return backup;
}

Result<Json> back_up_one(Call& call, BackupRegister& backups, RegisteredBackup& backup,
                         const std::string& name) {
  Session session(call.home, name, Lane::reading);
  if (TRY(has_actuators_here(session, call.task))) return refusal_by_confinement(name);
  Mind& mind = *TRY(session.existing_mind(call.task));
  const BackedUp done = TRY(back_up_to(backups, backup, mind, call.task));
  const bool is_tried = !call.request.flag("no_verify");
  const std::int64_t questions = is_tried ? TRY(try_restoring(mind, backup.folder, call.task)) : 0;
  if (is_tried) {
    backup.hold(name, mind.store().identity.id).proven_at = mind.effects().now();
    TRY(backups.save());
  }
  return Json{{"path", backup.folder.path.string()},
              {"mind", name},
              {"events", done.events},
              {"added", done.added},
              {"proven", is_tried},
              {"questions", questions}};
}

/// One fault does not keep other minds or folders from their turn. The first is the reply's error.
Result<void> back_up_all(Call& call, Json& reply) {
  const std::vector<std::string> names =
      call.caller.mind.empty() ? call.home.mind_names() : std::vector{call.caller.mind};
  if (call.home.mind_names().empty())
    return fail(Errc::not_found, "{}", call.session.no_mind_yet());
  const Path named =
      call.request.has("folder") ? folder_named(call.request.text("folder")) : Path();
  if (!named.empty()) TRY(check_is_a_place_for_copies(call.home, named));
  BackupRegister backups = TRY(BackupRegister::open(call.home.path()));
  const RegisteredBackup* chosen =
      named.empty() ? nullptr : TRY(register_folder(call, backups, named));
  std::vector<Error> faults;
  std::vector<std::string> away;
  for (RegisteredBackup& backup : backups.backups) {
    if (chosen != nullptr && chosen != &backup) continue;
    const std::string where = backup.folder.path.string();
    if (!backup.folder.is_there()) {
      away.push_back(where);
      continue;
    }
    for (const std::string& name : names) {
      if (!backup.takes(name)) continue;
      Result<Json> done = back_up_one(call, backups, backup, name);
      TRY(call.task.keep_going());
      if (done) reply["backed_up"].push_back(std::move(*done));
      if (!done) faults.push_back(done.error().during(fmt("Backing up the mind '{}'", name)));
    }
    if (const auto copied = back_up_home_files(call.home, backup); !copied)
      faults.push_back(copied.error().during("Backing up the settings and the audit log"));
  }
  TRY(backups.save());
  if (reply["backed_up"].empty() && faults.empty()) {
    if (away.empty())
      return fail(Errc::not_found,
                  "No folder is registered for that. Name one: `keepstone backup DIR`.");
    return fail(Errc::unreachable, "No backup can be reached. Connect the disk of {}.",
                join(away, " or "));
  }
  for (const std::string& where : away)
    call.task.notice(fmt("The backup in {} cannot be reached, and was passed over.", where));
  for (const Error& fault : std::views::drop(faults, 1)) call.task.notice(fault.message);
  if (!faults.empty()) reply.update(to_json(faults.front()));
  return {};
}

/// Where several disks have been at one path, the one that is there now goes last.
Result<void> unregister_folder(Call& call) {
  const Path path = folder_named(call.request.text("folder"));
  BackupRegister backups = TRY(BackupRegister::open(call.home.path()));
  const auto is_here = [&](const RegisteredBackup& known) { return known.folder.path == path; };
  const auto is_away = [&](const RegisteredBackup& known) {
    return is_here(known) && !known.folder.is_there();
  };
  if (std::erase_if(backups.backups, is_away) == 0 && std::erase_if(backups.backups, is_here) == 0)
    return fail(Errc::not_found, "{} is not registered. `keepstone backup --list` shows what is.",
                path.string());
  call.task.notice("Its files were left as they are, and forgetting no longer reaches them.");
  return backups.save();
}

Result<Json> run_backup(Call& call) {
  const Request& request = call.request;
  const bool is_list = request.flag("list");
  const bool is_unregister = request.flag("unregister");
  if ((is_list && (request.has("folder") || is_unregister)) ||
      ((is_unregister || request.flag("new")) && !request.has("folder")))
    return fail(Errc::usage, "Use `backup [DIR]`, `backup DIR --unregister` or `backup --list`.");
  Json reply = {{"backed_up", Json::array()}};
  if (is_unregister) TRY(unregister_folder(call));
  if (!is_list && !is_unregister) TRY(back_up_all(call, reply));
  // Last, for what was forgotten while this ran.
  reply["pending"] = settle_backups(call);
  reply["backups"] =
      describe_backups(TRY(BackupList::load(call.home.path())), call.home.effects().now());
  return reply;
}

}  // namespace

Operation backup_operation() {
  return {.name = "backup",
          .summary = "Keep an encrypted copy in a folder, and prove that it restores",
          .details =
              "The first backup to a folder registers it and takes a passphrase, asked for or in "
              "KEEPSTONE_BACKUP_PASSPHRASE. Later ones add only what is new, and need none. It "
              "takes every mind unless --mind is given. What you forget is erased from registered "
              "backups too.",
          .examples = {{"backup /media/usb/keepstone", "Register a folder, and back up to it"},
                       {"backup", "To every registered folder"},
                       {"backup --list", ""}},
          .parameters =
              {{"folder", Type::text, "DIR", "A backup, or a new or empty folder", Place::argument},
               {"no_verify", Type::flag, "", "Do not try restoring it"},
               {"new", Type::flag, "", "Start another backup where a registered one is missing"},
               {"unregister", Type::flag, "", "Stop using the folder, and leave its files"},
               {"list", Type::flag, "", "Show the registered folders"}},
          .outputs = {{"backed_up", kArray}, {"pending", kArray}, {"backups", kArray}},
          .permission = Permission::owner,
          .target = Target::none,
          .is_local_only = true,
          .handler = run_backup};
}

}  // namespace keepstone
