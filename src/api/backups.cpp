#include "api/backups.h"

#include "api/backup_steps.h"
#include "log/writer.h"
#include "vault/assembly.h"
#include "vault/twins.h"

namespace keepstone {
namespace {

constexpr std::string_view kWhenItIsBack =
    "`keepstone status`, `keepstone backup` or the service finishes that when it is back.";

Result<void> check_is_there(const RegisteredBackup& backup) {
  if (backup.folder.is_there()) return {};
  return fail(
      Errc::unreachable,
      "It cannot be reached. {} If it is gone for good, run `keepstone backup {} --unregister`.",
      kWhenItIsBack, backup.folder.path.string());
}

std::string still_holds(const RegisteredBackup& backup, std::string_view what,
                        const Error& obstacle) {
  return fmt("The backup in {} still holds {}. {}", backup.folder.path.string(), what,
             obstacle.message);
}

/// Whether the folder lacks an erasure that this mind can make there.
Result<bool> is_owed_by(Mind& mind, const RegisteredBackup& backup) {
  const std::vector<std::string> twins = TRY(twins_of(mind));
  for (const HeldMind& held : backup.minds) {
    if (held.id == mind.store().identity.id && !std::ranges::contains(twins, held.name) &&
        TRY(held.is_behind(mind.files().home)))
      return true;
  }
  return false;
}

/// A whole backup where that can be had, so that the folder gets the erasure's own event.
Result<void> erase_from(BackupRegister& backups, RegisteredBackup& backup, Mind& mind, Task& task) {
  TRY(check_is_there(backup));
  const Id id = mind.store().identity.id;
  const bool is_kept_up = std::ranges::any_of(backup.minds, [&](const HeldMind& held) {
    return held.id == id && held.name == mind.files().name && held.backed_up_at;
  });
  if (is_kept_up && back_up_to(backups, backup, mind, task)) return {};
  return erase_in(backups, backup, mind, task);
}

Result<void> reach_backups(Home& home, Mind& mind, BackupsReached& reached, Task& task) {
  TRY(erasures_of(mind));
  const Id id = mind.store().identity.id;
  if (TRY(BackupList::load(home.path())).backups.empty() && !has_an_assembly(home.path()))
    return {};
  BackupRegister backups = TRY(BackupRegister::open_soon(home.path()));
  TRY(discard_assemblies(home.path()));
  for (RegisteredBackup& backup : backups.backups) {
    if (!std::ranges::contains(backup.minds, id, &HeldMind::id)) continue;
    // Even where the register says that it is done: an older copy may have been put in its place.
    const Result<void> done = erase_from(backups, backup, mind, task);
    if (done) {
      reached.clean.push_back(backup.folder.path);
    } else if (backup.folder.is_there() || TRY(is_owed_by(mind, backup))) {
      reached.pending.push_back(still_holds(backup, "what was forgotten", done.error()));
    } else {
      reached.away.push_back(backup.folder.path);
    }
  }
  return {};
}

Result<void> remove_shelf(const RegisteredBackup& backup, const HeldMind& held) {
  TRY(check_is_there(backup));
  for (const Path& shelf : TRY(backup.folder.shelves(held.id))) {
    if (mind_name_on(shelf) == held.name) TRY(remove_folder(shelf));
  }
  return {};
}

/// Does what needs no mind's key, and says what it could not.
Result<std::vector<std::string>> do_chores(Home& home, BackupRegister& backups) {
  std::vector<std::string> pending;
  for (RegisteredBackup& backup : backups.backups) {
    std::erase_if(backup.minds, [&](const HeldMind& held) {
      if (!held.is_removed) return false;
      const Result<void> removed = remove_shelf(backup, held);
      if (!removed)
        pending.push_back(still_holds(backup, fmt("the mind '{}'", held.name), removed.error()));
      return removed.has_value();
    });
    if (!backup.has_stale_audit) continue;
    if (const auto copied =
            check_is_there(backup).and_then([&] { return back_up_home_files(home, backup); });
        !copied)
      pending.push_back(
          still_holds(backup, "a name that was erased from the audit log", copied.error()));
  }
  TRY(backups.save());
  return pending;
}

bool has_chores(const RegisteredBackup& backup) {
  return backup.has_stale_audit || std::ranges::any_of(backup.minds, &HeldMind::is_removed);
}

Result<void> settle_all(Call& call, std::vector<std::string>& pending) {
  const Path& home = call.home.path();
  const BackupList before = TRY(BackupList::load(home));
  if (before.backups.empty()) return {};
  Task unattended{call.task.on_progress, call.task.cancel};
  std::set<Id> tried;
  std::vector<std::string> untouched;
  for (const std::string& name : call.home.mind_names()) {
    Session session(call.home, name, Lane::reading);
    const Result<Mind*> mind = session.existing_mind(unattended);
    if (!mind) continue;
    // A crash may have come between an erasure and the home's hearing of it.
    TRY(erasures_of(**mind));
    bool is_owed = false;
    for (const RegisteredBackup& backup : before.backups)
      is_owed = is_owed || TRY(is_owed_by(**mind, backup));
    if (!is_owed) {
      untouched.push_back(name);
      continue;
    }
    tried.insert((*mind)->store().identity.id);
    pending.append_range(erase_from_backups(call, **mind).pending);
  }
  // What was moved out of one mind must not be missing from the backup of the other as well.
  for (const std::string& name :
       tried.empty() || !pending.empty() ? std::vector<std::string>() : untouched) {
    Session session(call.home, name, Lane::reading);
    if (const Result<Mind*> mind = session.existing_mind(unattended)) extend_backups(call, **mind);
  }
  for (const RegisteredBackup& backup : before.backups) {
    for (const HeldMind& held : backup.minds) {
      if (tried.contains(held.id) || !TRY(held.is_behind(home))) continue;
      pending.push_back(
          still_holds(backup, "what was forgotten",
                      {Errc::locked, fmt("That takes the mind '{}', which cannot be opened. Unlock "
                                         "or restore it, then run `keepstone backup`.",
                                         held.name)}));
    }
  }
  if (std::ranges::none_of(before.backups, has_chores)) return {};
  BackupRegister backups = TRY(BackupRegister::open_soon(home));
  pending.append_range(TRY(do_chores(call.home, backups)));
  return {};
}

std::string not_reached(const Error& obstacle) {
  return fmt("The backups may still hold what was forgotten. {} `keepstone status` tries again.",
             obstacle.message);
}

}  // namespace

BackupsReached erase_from_backups(Call& call, Mind& mind) {
  BackupsReached reached;
  Task task{call.task.on_progress, call.task.cancel};
  if (const auto done = reach_backups(call.home, mind, reached, task); !done)
    reached.pending.push_back(not_reached(done.error()));
  if (!call.caller.is_owner()) {
    if (reached.pending.empty()) return {};
    return {.pending = {"A backup still holds it. The owner's `keepstone status` says which."}};
  }
  for (const std::string& notice : task.notices) call.task.notice(notice);
  return reached;
}

void extend_backups(Call& call, Mind& mind) {
  const auto extend = [&]() -> Result<void> {
    if (TRY(BackupList::load(call.home.path())).backups.empty()) return {};
    BackupRegister backups = TRY(BackupRegister::open_soon(call.home.path()));
    Task quiet{call.task.on_progress, call.task.cancel};
    for (RegisteredBackup& backup : backups.backups) {
      if (backup.takes(mind.files().name) && backup.folder.is_there())
        TRY(back_up_to(backups, backup, mind, quiet));
    }
    return {};
  };
  if (const auto done = extend(); !done && call.caller.is_owner())
    call.task.notice(
        fmt("The mind '{}' was not backed up. {}", mind.files().name, done.error().message));
}

void refresh_backups(Call& call) {
  const auto refresh = [&]() -> Result<std::vector<std::string>> {
    if (TRY(BackupList::load(call.home.path())).backups.empty()) return {};
    BackupRegister backups = TRY(BackupRegister::open(call.home.path()));
    for (RegisteredBackup& backup : backups.backups) backup.has_stale_audit = backup.only.empty();
    TRY(backups.save());
    return do_chores(call.home, backups);
  };
  const auto pending = refresh();
  if (!pending) call.task.notice(fmt("The backups may still hold it. {}", pending.error().message));
  for (const std::string& left : pending.value_or(std::vector<std::string>()))
    call.task.notice(left);
}

Result<std::vector<std::string>> remove_backups_of(Call& call, const MindFiles& files) {
  if (!path_exists(vault_folder(files.home))) return {};
  BackupRegister backups = TRY(BackupRegister::open(files.home));
  TRY(discard_assemblies(files.home));
  // A mind that was lost may have had the name before, and the backup is all that is left of it.
  const std::optional<Id> id = id_if_readable(files, call.home.effects());
  for (RegisteredBackup& backup : backups.backups) {
    for (HeldMind& held : backup.minds) {
      if (held.name != files.name || held.is_removed) continue;
      held.is_removed = id ? held.id == *id : RecordedWriter::load(files, held.id).has_value();
      if (!held.is_removed) {
        call.task.notice(fmt("{} was kept, since it {} of another mind of that name.",
                             backup.folder.shelf_for(held.id, held.name).string(),
                             id ? "is the backup" : "may be the backup"));
      }
    }
  }
  TRY(backups.save());
  return do_chores(call.home, backups);
}

std::vector<std::string> settle_backups(Call& call) {
  call.session.release(call.task);
  std::vector<std::string> pending;
  if (const auto done = settle_all(call, pending); !done)
    pending.push_back(not_reached(done.error()));
  return pending;
}

}  // namespace keepstone
