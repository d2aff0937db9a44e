#include "api/backup_steps.h"
#include "api/backups.h"
#include "api/embedding.h"
#include "api/filters.h"
#include "api/restore_source.h"
#include "api/sync/devices_json.h"
#include "api/table.h"
#include "base/text.h"

namespace keepstone {
namespace {

struct Restoration {
  const StoredMind* stored;
  MindFiles target;
};

Result<std::vector<Restoration>> plan_restoration(const Call& call, const RestoreSource& source) {
  const std::string& named = call.caller.mind;
  std::vector<Restoration> plan;
  std::vector<std::string> names;
  for (const StoredMind& stored : source.minds) {
    // The newest keeps a name that two minds have had.
    const auto is_taken = [&](const std::string& name) {
      return fold_case(name) == fold_case(stored.name);
    };
    names.push_back(std::ranges::any_of(names, is_taken)
                        ? fmt("{}-{}", stored.name.substr(0, 50), stored.id.brief())
                        : stored.name);
    const bool is_new_name = source.minds.size() == 1 && !Mind::exists({call.home.path(), named});
    if (named.empty() || named == names.back() || is_new_name)
      plan.push_back(
          {&stored, TRY(MindFiles::in(call.home.path(), named.empty() ? names.back() : named))});
  }
  if (plan.empty() || (call.request.has("as") && plan.size() > 1))
    return fail(plan.empty() ? Errc::not_found : Errc::usage,
                "This holds the {} {}. Choose one with --mind NAME, and any other name for it with "
                "--as NAME.",
                names.size() == 1 ? "mind" : "minds", join(names, ", "));
  if (call.request.has("as"))
    plan.front().target = TRY(MindFiles::in(call.home.path(), call.request.text("as")));
  for (const Restoration& step : plan) {
    for (const std::string& name : call.home.mind_names()) {
      // Names that differ only in case are one file on some disks.
      if (name != step.target.name && fold_case(name) == fold_case(step.target.name))
        return fail(Errc::invalid_input,
                    "There is a mind '{}' already. Choose another name with --as NAME.", name);
    }
  }
  return plan;
}

/// Null if there is no mind in its place. `events_lost` is null if that cannot be read.
Json what_it_replaces(Call& call, const Restoration& step) {
  if (!Mind::exists(step.target)) return {};
  Session session(call.home, step.target.name, Lane::reading);
  Task quiet;
  Json replaced = {{"events_lost", nullptr}, {"same_mind", false}};
  const auto look = [&]() -> Result<void> {
    Store& store = TRY(session.existing_mind(quiet))->store();
    const Position last = TRY(store.log.last());
    const bool is_older = TRY(continues(store.db, step.stored->events, step.stored->last_leaf));
    replaced["same_mind"] = store.identity.id == step.stored->id;
    if (is_older || store.identity.id != step.stored->id)
      replaced["events_lost"] = is_older ? last - step.stored->events : last;
    return {};
  };
  std::ignore = look();
  return replaced;
}

/// So that erasures reach it. It takes other minds only where it did before and the home is new.
void register_restored(Call& call, BackupRegister& backups, const UnlockedBackup& source,
                       const Restoration& step, std::int64_t erased, bool takes_all) {
  const std::string& name = step.target.name;
  const bool was_known = backups.present_at(source.folder.path) != nullptr;
  RegisteredBackup& backup =
      backups.enrol(source.folder, takes_all ? std::vector<std::string>() : std::vector{name});
  if (!backup.takes(name)) backup.only.push_back(name);
  HeldMind& held = backup.hold(step.stored->name, step.stored->id);
  const auto known = known_erasures(MindFiles{call.home.path(), held.name}, held.id);
  held.erasures = erased == 0 && known ? digest_of(*known) : "";
  held.backed_up_at = step.stored->made_at;
  if (!call.request.flag("salvage")) held.proven_at = call.home.effects().now();
  if (!was_known) {
    call.task.notice(
        fmt("{0} is now a registered backup: forgetting and `mind remove` reach it. To leave it "
            "alone, run `keepstone backup {0} --unregister`.",
            source.folder.path.string()));
  }
}

Result<void> restore_all(Call& call, const RestoreSource& source,
                         const std::vector<Restoration>& plan, Json& minds) {
  TarFiles home_files;
  if (source.backup && call.caller.mind.empty() && !call.request.has("as")) {
    auto found = source.backup->folder.home_files(source.backup->key);
    if (!found)
      call.task.notice(found.error().message +
                       " The settings and the audit log were not restored.");
    home_files = std::move(found).value_or(TarFiles());
  }
  const bool takes_all = !home_files.empty() &&
                         std::ranges::all_of(call.home.mind_names(), [&](const std::string& name) {
                           return std::ranges::any_of(plan, [&](const Restoration& step) {
                             return step.target.name == name;
                           });
                         });
  BackupRegister backups = TRY(BackupRegister::open(call.home.path()));
  std::optional<Error> fault;
  for (const auto& [step, entry] : std::views::zip(plan, minds)) {
    const Result<std::int64_t> erased =
        restore_mind(*step.stored, step.target, call.home.effects(), call.task);
    TRY(call.task.keep_going());
    if (!erased) {
      Error cause = erased.error().during(fmt("The mind '{}' was not restored", step.target.name));
      if (cause.code == Errc::locked)
        cause.message += " If its key is lost, restore beside it with --as NAME.";
      if (cause.code == Errc::corrupt && source.backup)
        cause.message += fmt(" {}", kIfBackupIsDamaged);
      if (fault) call.task.notice(cause.message);
      if (!fault) fault = std::move(cause);
      continue;
    }
    entry["restored"] = true;
    entry["erased"] = *erased;
    if (source.backup) register_restored(call, backups, *source.backup, step, *erased, takes_all);
    if (!source.backup) backups.note_export(source.path, step.stored->id);
    TRY(backups.save());
  }
  if (fault &&
      std::ranges::none_of(minds, [](const Json& entry) { return entry["restored"] == true; }))
    return std::unexpected(*fault);
  if (fault) call.task.notice(fault->message);
  if (const auto adopted = adopt_home_files(call.home, home_files, call.task); !adopted)
    call.task.notice(adopted.error().message);
  return {};
}

Result<void> make_ready(Call& call, const Restoration& step) {
  Session session(call.home, step.target.name, Lane::writing);
  Mind& mind = *TRY(session.existing_mind(call.task));
  TRY(notice_if_unpaired(mind, call.task));
  if (step.stored->was_encrypted && !mind.storage_key())
    call.task.notice(
        fmt("The mind '{0}' was encrypted at rest, and here it is not yet. Run `keepstone mind "
            "encrypt {0}`.",
            step.target.name));
  const Settings restored =
      Settings::load(call.home.settings_file()).value_or(call.home.settings());
  if (restored.embedding_model == call.home.settings().embedding_model &&
      restored.offline == call.home.settings().offline)
    return embed_after_write(call, mind).transform([](std::int64_t /*count*/) {});
  if (restored.embedding_model != "none")
    call.task.notice(
        fmt("Run `keepstone --mind {} embed` to search it by meaning.", step.target.name));
  return {};
}

Result<Json> run_restore(Call& call) {
  const RestoreSource source = TRY(open_restore_source(call));
  const std::vector<Restoration> plan = TRY(plan_restoration(call, source));
  const bool is_dry_run = call.request.flag("dry_run");
  Json minds = Json::array();
  for (const Restoration& step : plan) {
    if (Mind::exists(step.target) && !is_dry_run && !call.request.flag("yes")) {
      return fail(
          Errc::needs_confirmation,
          "This would replace the mind '{}' with the one that was saved on {}. Add --yes to do it, "
          "--dry-run to see what would be "
          "lost, or --as NAME to restore beside it.",
          step.target.name, format_local(step.stored->made_at));
    }
    minds.push_back({{"mind", step.target.name},
                     {"events", step.stored->events},
                     {"made_at", format_time(step.stored->made_at)},
                     {"replaces", what_it_replaces(call, step)},
                     {"restored", false},
                     {"erased", 0}});
  }
  Json reply = {{"path", source.path.string()},
                {"from", source.backup ? "backup" : "export"},
                {"pending", Json::array()},
                {"dry_run", is_dry_run}};
  if (!is_dry_run) {
    TRY(restore_all(call, source, plan, minds));
    reply["pending"] = settle_backups(call);
  }
  for (const auto& [step, entry] : std::views::zip(plan, minds)) {
    if (const auto ready = entry["restored"] == true ? make_ready(call, step) : Result<void>();
        !ready) {
      call.task.notice(
          fmt("The mind '{0}' is restored, but not all of it can be found by meaning until "
              "`keepstone --mind {0} embed` has run. {1}",
              step.target.name, ready.error().message));
    }
    if (entry["restored"] == false && !is_dry_run)
      reply.update(
          to_json(Error{Errc::corrupt, "Not every mind was restored. The notes say why."}));
  }
  reply["minds"] = std::move(minds);
  return reply;
}

}  // namespace

Operation restore_operation() {
  return {.name = "restore",
          .summary = "Bring minds back from a backup or an export",
          .details =
              "Each is built and verified apart before it takes its place, and what this home or "
              "the backup knows to have been forgotten is left out. A backup's passphrase is asked "
              "for, or in KEEPSTONE_BACKUP_PASSPHRASE.",
          .examples = {{"restore /media/usb/keepstone", "Every mind in it"},
                       {"--mind work restore /media/usb/keepstone --as old",
                        "One, under another name"}},
          .parameters = {{.name = "path",
                          .placeholder = "PATH",
                          .about = "The folder of a backup or an export",
                          .place = Place::argument,
                          .is_required = true},
                         {"as", Type::text, "NAME", "Restore it under this name"},
                         {"salvage", Type::flag, "",
                          "From a damaged backup, take the events before the damage"},
                         kNoEmbed,
                         kDryRun,
                         kYes},
          .outputs = {{"path", kString},
                      {"from", kString},
                      {"minds", kArray},
                      {"pending", kArray},
                      {"dry_run", kBoolean}},
          .permission = Permission::owner,
          .target = Target::none,
          .is_local_only = true,
          .handler = run_restore};
}

}  // namespace keepstone
