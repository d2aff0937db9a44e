#include "access/caller.h"

#include "access/bindings.h"
#include "harvest/projects.h"
#include "memory/decisions.h"

namespace keepstone {

std::string current_folder() {
  std::error_code gone;
  return std::filesystem::current_path(gone).string();
}

Caller Caller::owner(std::string mind) {
  return {.grant = {.permission = Permission::owner, .read_budget = 0},
          .transport = "terminal",
          .is_local = true,
          .folder = current_folder(),
          .mind = std::move(mind)};
}

Result<Caller> Caller::agent(Registry& registry, const std::string& name,
                             std::string_view transport, const std::string& folder,
                             const std::string& mind) {
  Caller caller{.transport = transport, .folder = folder, .mind = mind};
  if (name.empty()) {
    std::string only = mind.empty() ? TRY(Bindings::load(registry)).mind_of_path(folder) : mind;
    if (only.empty()) only = kPersonalMind;
    caller.grant = {
        .name = std::string(transport), .permission = Permission::write, .minds = {only}};
    return caller;
  }
  std::optional<Grant> grant = TRY(grant_of_agent(registry, name));
  if (!grant) {
    return fail(
        Errc::unauthenticated,
        "This agent is not connected to Keepstone. Its owner can run `keepstone connect {}`.",
        name);
  }
  caller.grant = std::move(*grant);
  return caller;
}

bool Caller::may_use(std::string_view mind_name) const {
  return is_owner() || std::ranges::contains(grant.minds, mind_name);
}

std::string Caller::project() const { return project_of(folder); }

Scope Caller::scope_under(const Policy& policy, std::string_view mind_name, Task& task) const {
  const Privacy granted = std::max(grant.strictest, policy.reach(ConsentKind::use, grant.name));
  Privacy strictest = granted;
  for (const std::string& provider : {grant.provider, relays_to}) {
    const Privacy reach = provider.empty() ? granted : policy.reach(ConsentKind::cloud, provider);
    if (reach <= granted) continue;
    strictest = std::max(strictest, reach);
    if (policy.allows(ConsentKind::cloud, provider)) continue;
    task.notice(
        fmt("Only public items of the mind '{0}' are given, as it has no consent to send more to "
            "{1}. Its owner can run `keepstone --mind {0} consent grant cloud --for {1} "
            "--purpose TEXT`.",
            mind_name, provider));
  }
  return Scope::automatic(strictest);
}

}  // namespace keepstone
