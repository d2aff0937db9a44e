#include "access/bindings.h"
#include "access/pauses.h"
#include "api/backups.h"
#include "api/choices.h"
#include "api/filters.h"
#include "api/identity/actions.h"
#include "api/mind_keys.h"
#include "api/routing.h"
#include "api/sync/peer_book.h"
#include "api/table.h"
#include "assistant/boundary.h"
#include "harvest/projects.h"
#include "memory/decisions.h"
#include "memory/encryption.h"
#include "memory/replacement.h"
#include "memory/side_copies.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 9> kMindActions = {
    "list", "create", "remove", "bind", "unbind", "encrypt", "decrypt", "passphrase", "rekey"};

/// A mind that cannot be read has no scope or count. Nobody is asked to unlock it.
Result<Json> describe_mind(Call& call, const std::string& name) {
  Session session(call.home, name, Lane::reading);
  Json json = {{"name", name},
               {"scope", nullptr},
               {"items", nullptr},
               {"folders", Json::array()},
               {"granted_to", Json::array()}};
  Task unattended{.cancel = call.task.cancel};
  const auto looked = session.read(unattended, [&](Mind& mind, bool is_fallback) -> Result<void> {
    json["scope"] = name_of(TRY(scope_of(mind)));
    const Transaction snapshot = TRY(mind.read());
    if (!is_fallback) json["items"] = TRY(count_items(mind.store())).items;
    return {};
  });
  json["locked"] = !looked && looked.error().code == Errc::locked;
  if (!looked && json["locked"] == false) unattended.notice(looked.error().message);
  for (const std::string& notice : unattended.notices) call.task.notice(notice);
  json.update(describe_protection(session.files())
                  .value_or(Json{{"encrypted", true}, {"unlocked_by", Json::array()}}));
  const Bindings bindings = TRY(Bindings::load(call.home.registry()));
  for (const Binding& binding : bindings.all) {
    if (binding.mind == name) json["folders"].push_back(binding.folder.string());
  }
  for (const Grant& grant : TRY(list_grants(call.home.registry()))) {
    if (std::ranges::contains(grant.minds, name)) json["granted_to"].push_back(grant.name);
  }
  return json;
}

Result<Binding> binding_of(const Call& call, const std::string& mind) {
  const Path folder = real_path(absolute_path(call.request.text("folder")));
  std::error_code ignored;
  if (!std::filesystem::is_directory(folder, ignored))
    return fail(Errc::not_found, "{} is not a folder. Check the path.", folder.string());
  const Bindings bindings = TRY(Bindings::load(call.home.registry()));
  if (const auto taken = std::ranges::find(bindings.all, folder, &Binding::folder);
      taken != bindings.all.end() && taken->mind != mind) {
    return fail(Errc::invalid_input,
                "That folder is bound to the mind '{0}'. Run `keepstone mind unbind {0} --folder "
                "{1}` first.",
                taken->mind, folder.string());
  }
  // One folder of a repository does not stand for all of it.
  return Binding{folder, path_exists(folder / ".git") ? project_of(folder.string()) : "", mind};
}

Result<void> bind(Call& call, const Binding& binding) {
  TRY(bind_folder(call.home.registry(), binding));
  const std::string project = binding.project.empty() ? binding.folder.string() : binding.project;
  Session personal(call.home, std::string(kPersonalMind), Lane::reading);
  const auto count_strays = [&](Mind& mind, bool /*is_fallback*/) -> Result<void> {
    const Transaction snapshot = TRY(mind.read());
    if (const std::int64_t count =
            TRY(Items(mind.store(), Scope::everything()).count({.project = project}))) {
      call.task.notice(
          fmt("The personal mind has {} of this project. To bring them over, run `keepstone --mind "
              "personal move --project {} --to {}`.",
              counted(count, "item"), project, binding.mind));
    }
    return {};
  };
  if (Mind::exists(personal.files())) std::ignore = personal.read(call.task, count_strays);
  for (const Grant& grant : TRY(list_grants(call.home.registry()))) {
    if (grant.is_token || std::ranges::contains(grant.minds, binding.mind)) continue;
    call.task.notice(
        fmt("{0}'s sessions there are recorded in '{1}', but it cannot use that mind until you run "
            "`keepstone connect {0} --minds {2},{1}`.",
            grant.name, binding.mind, join(grant.minds, ",")));
  }
  return {};
}

Result<void> unbind(Call& call, const std::string& mind) {
  const Path folder = real_path(absolute_path(call.request.text("folder")));
  const Bindings bindings = TRY(Bindings::load(call.home.registry()));
  const auto bound = std::ranges::find(bindings.all, folder, &Binding::folder);
  if (bound != bindings.all.end() && bound->mind == mind &&
      TRY(unbind_folder(call.home.registry(), folder)))
    return {};
  return fail(Errc::not_found,
              "That folder is not bound to that mind. `keepstone mind list` shows those that are.");
}

std::unexpected<Error> cannot_be_bound() {
  return fail(Errc::invalid_input,
              "A folder is bound to a workspace, team or enterprise mind, not a personal one.");
}

Result<void> create_named_mind(Call& call, const MindFiles& files, Json& reply) {
  // Names that differ only in case are one file on some disks.
  for (const std::string& name : call.home.mind_names()) {
    if (fold_case(name) == fold_case(files.name))
      return fail(Errc::invalid_input, "There is a mind '{}' already. Choose another name.", name);
  }
  const MindScope scope =
      call.request.choice<MindScope>("scope", kMindScopeNames)
          .value_or(files.name == kPersonalMind ? MindScope::personal : MindScope::workspace);
  if (files.name == kPersonalMind && scope != MindScope::personal)
    return fail(Errc::invalid_input,
                "The mind named 'personal' is always personal. Choose another name.");
  std::optional<Binding> binding;
  if (call.request.has("folder")) binding = TRY(binding_of(call, files.name));
  if (binding && scope == MindScope::personal) return cannot_be_bound();
  if (call.request.flag("encrypt") || names_a_way(call.request))
    reply["recovery_key"] = TRY(encrypt_by_request(call, files));
  Session session(call.home, files.name, Lane::writing);
  TRY(declare_scope(*TRY(session.mind_or_new(call.task)), scope, call.task));
  session.release(call.task);
  return binding ? bind(call, *binding) : Result<void>();
}

Result<void> remove_mind(Home& home, const MindFiles& files, Task& task) {
  // Otherwise hooks and scheduled imports would carry its agents' logs into another mind.
  const Bindings bindings = TRY(Bindings::load(home.registry()));
  for (const Binding& binding : bindings.all) {
    for (const std::string& place : {binding.folder.string(), binding.project}) {
      if (binding.mind == files.name && !place.empty()) TRY(disown_past(home.registry(), place));
    }
  }
  TRY(change_choices(home.path(), [&](Choices& choices) -> Result<void> {
    const auto is_its_own = [&](const auto& choice) { return choice.second == files.name; };
    for (const auto& [project, mind] : std::views::filter(choices, is_its_own))
      TRY(disown_past(home.registry(), project));
    std::erase_if(choices, is_its_own);
    return {};
  }));
  TRY(revoke_mind(home.registry(), files.name));
  TRY(revoke_all_folders(files));
  TRY(PeerBook::remove(files));

  const FileLock lock = TRY(FileLock::acquire(files.lock()));
  TRY(remove_side_copies(files));
  TRY(remove_with_its_journals(conversion_draft(files)));
  // The mind goes before its WAL, without which it would open as it was some time ago.
  TRY(remove_file(files.mind()));
  TRY(remove_with_its_journals(files.mind()));
  // Were the key to go first, a crash could leave a mind that nothing unlocks.
  TRY(sync_folder(files.home));
  TRY(remove_storage_keys(files, task));
  for (const Path& file : {files.key(), files.head(), files.lock()}) TRY(remove_file(file));
  return sync_folder(files.home);
}

Result<void> check_mind_usage(const Call& call, const std::string& action) {
  const Request& request = call.request;
  const bool makes_keys = action == "create" || action == "encrypt" || action == "rekey";
  const bool wants_folder = action == "bind" || action == "unbind";
  if (request.has("name") == (action == "list") ||
      (action != "create" && (request.has("folder") != wants_folder || request.has("scope") ||
                              request.flag("encrypt"))) ||
      (!makes_keys && names_a_way(request)) ||
      (action != "remove" && action != "decrypt" && request.flag("dry_run"))) {
    return fail(Errc::usage,
                "Use `mind list`, `mind create|remove|decrypt|passphrase NAME`, `mind bind|unbind "
                "NAME --folder DIR`, or `mind encrypt|rekey NAME [--passphrase] [--key-file FILE] "
                "[--keyring]`.");
  }
  const bool touches_keys = action == "encrypt" || action == "decrypt" || action == "passphrase" ||
                            action == "rekey" || request.flag("encrypt") || names_a_way(request);
  if (touches_keys && !call.caller.is_local)
    return fail(Errc::forbidden, "A mind's keys are changed only on the command line.");
  return {};
}

Result<Json> run_mind(Call& call) {
  const Request& request = call.request;
  const std::string action = request.has("action") ? request.text("action") : "list";
  TRY(check_mind_usage(call, action));
  Json reply = {{"action", action},
                {"minds", Json::array()},
                {"dry_run", request.flag("dry_run")},
                {"pending", Json::array()}};
  if (action == "list") {
    for (const std::string& name : call.home.mind_names())
      reply["minds"].push_back(TRY(describe_mind(call, name)));
    return reply;
  }
  const MindFiles files = TRY(MindFiles::in(call.home.path(), request.text("name")));
  if (action == "create") TRY(create_named_mind(call, files, reply));
  if (!Mind::exists(files))
    return fail(Errc::not_found, "There is no mind '{}'. `keepstone mind list` shows them.",
                files.name);
  if (action == "bind") {
    if (TRY(is_personal(call.home, files.name, call.task))) return cannot_be_bound();
    TRY(bind(call, TRY(binding_of(call, files.name))));
  }
  if (action == "unbind") TRY(unbind(call, files.name));
  if (action == "encrypt") reply["recovery_key"] = TRY(encrypt_by_request(call, files));
  if (action == "rekey") reply["recovery_key"] = TRY(rekey_by_request(call, files));
  if (action == "passphrase") TRY(change_passphrase(call, files));
  if (action == "decrypt") TRY(decrypt_by_request(call, files));
  if (files.name == kPersonalMind && reply.contains("recovery_key")) {
    if (const Result<void> sealed = reseal_templates(call.home, call.task); !sealed)
      call.task.notice(
          sealed.error().during("Your identity's templates are not locked with it").message);
  }
  Result<Json> described = describe_mind(call, files.name);
  // A recovery key is shown only once.
  if (!described && reply.contains("recovery_key")) {
    call.task.notice(described.error().message);
    return reply;
  }
  reply["minds"].push_back(TRY(std::move(described)));
  if (action == "remove" && !request.flag("dry_run")) {
    if (!request.flag("yes"))
      return fail(Errc::needs_confirmation,
                  "This would delete the mind '{}' and all that it holds, for good, and from every "
                  "registered backup too. Add --yes to do it.",
                  files.name);
    // Any damage that they told of goes with it.
    call.task.notices.clear();
    reply["pending"] = TRY(remove_backups_of(call, files));
    TRY(remove_mind(call.home, files, call.task));
  }
  return reply;
}

}  // namespace

Operation mind_operation() {
  return {
      .name = "mind",
      .summary = "List, create, bind, encrypt or remove minds",
      .details =
          "Each mind is a file of its own. In a folder that is bound to one, commands and agents "
          "use that mind, and what would have gone to the personal mind goes there instead. An "
          "encrypted mind is unlocked by a passphrase (asked for, or in KEEPSTONE_PASSPHRASE), a "
          "key file or the system's keyring. Its recovery key works wherever a passphrase does.",
      .examples = {{"mind create acme --folder ~/work/acme", "A workspace mind for that folder"},
                   {"mind create platform --scope team", ""},
                   {"mind encrypt personal --passphrase --keyring", "Also shows its recovery key"},
                   {"mind passphrase personal", "Change the passphrase"},
                   {"mind rekey personal", "Rewrite it under a new key"},
                   {"mind remove acme", "Says what it holds, then asks"}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do",
                      .place = Place::argument,
                      .choices = kMindActions},
                     {"name", Type::text, "NAME", "The mind", Place::argument},
                     {.name = "scope",
                      .placeholder = "SCOPE",
                      .about = "Whom it is for; workspace unless given",
                      .choices = kMindScopeNames},
                     {.name = "folder",
                      .placeholder = "DIR",
                      .about = "A folder to bind, with all under it",
                      .is_local_only = true},
                     {"encrypt", Type::flag, "", "Create it encrypted"},
                     {"passphrase", Type::flag, "", "Unlock it by a passphrase; the default"},
                     {.name = "key_file",
                      .placeholder = "FILE",
                      .about = "Unlock it by this file, which is made if it is missing",
                      .is_local_only = true},
                     {"keyring", Type::flag, "", "Unlock it by the system's keyring"},
                     kDryRun,
                     kYes},
      .outputs = {{"action", kString},
                  {"minds", kArray},
                  {"dry_run", kBoolean},
                  {"pending", kArray}},
      .permission = Permission::owner,
      .target = Target::none,
      .handler = run_mind};
}

}  // namespace keepstone
