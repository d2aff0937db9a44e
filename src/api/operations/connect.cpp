#include "api/filters.h"
#include "api/grant_request.h"
#include "api/setup_changes.h"
#include "api/table.h"
#include "setup/agents.h"

namespace keepstone {
namespace {

constexpr std::string_view kPurpose = "Memory for connected agents";

struct Plan {
  const Agent* agent;
  /// The grant to make, or the one to revoke.
  std::optional<Grant> grant;
  std::vector<FileChange> changes;
};

std::span<const std::string_view> agent_names() {
  static const auto names =
      std::ranges::to<std::vector>(std::views::transform(known_agents(), &Agent::name));
  return names;
}

Result<std::vector<Plan>> make_plans(Call& call, bool is_undo) {
  const std::string named = call.request.text("agent");
  std::vector<Plan> plans;
  for (const Agent& agent : known_agents()) {
    if (named.empty() ? !is_undo && !is_installed(agent) : named != agent.name) continue;
    Plan plan{&agent, TRY(grant_of_agent(call.home.registry(), agent.name))};
    if (is_undo) {
      plan.changes = TRY(changes_to_disconnect(agent).transform_error([&](Error cause) {
        cause.message += fmt(" `keepstone token revoke {}` ends its access meanwhile.", agent.name);
        return cause;
      }));
    } else {
      if (!is_installed(agent))
        call.task.notice(fmt("{} does not seem to be installed. Its settings will be ready for it.",
                             agent.title));
      const Grant usual{.name = std::string(agent.name),
                        .permission = Permission::write,
                        .provider = std::string(agent.provider)};
      if (plan.grant && plan.grant->minds.empty() && !call.request.has("minds"))
        return fail(Errc::not_found,
                    "The minds of {} have been removed. Name another with --minds.", agent.name);
      plan.grant = TRY(grant_from(call, plan.grant.value_or(usual)));
      plan.grant->has_hooks =
          (plan.grant->has_hooks || call.request.flag("hooks")) && !call.request.flag("no_hooks");
      plan.changes = TRY(changes_to_connect(agent, launch_of(call.home), plan.grant->has_hooks));
    }
    if (plan.grant || !plan.changes.empty()) plans.push_back(std::move(plan));
  }
  if (!plans.empty()) return plans;
  if (is_undo)
    return fail(Errc::not_found, "{} is connected, so there is nothing to undo.",
                named.empty() ? "No agent" : "No such agent");
  return fail(Errc::not_found,
              "Found none of {}. Start one once, or name it: `keepstone connect codex`.",
              join(agent_names(), ", "));
}

Result<Json> describe(Call& call, const Plan& plan, bool is_undo) {
  Json json = plan.grant ? to_json(*plan.grant) : Json{{"name", plan.agent->name}};
  json["title"] = plan.agent->title;
  json["changes"] = to_json(plan.changes);
  if (is_undo) return json;
  for (const Privacy privacy : {Privacy::private_, Privacy::shareable, Privacy::public_})
    json["items_by_privacy"][name_of(privacy)] =
        TRY(count_visible(call, plan.grant->minds, privacy));
  const std::int64_t items = json["items_by_privacy"][name_of(plan.grant->strictest)];
  json["items"] = items;
  json["hooks"] = plan.agent->has_hooks && plan.grant->has_hooks;
  json["next_step"] = plan.agent->next_step;
  return json;
}

Result<void> connect_agent(Call& call, const Plan& plan) {
  const Grant& grant = *plan.grant;
  for (const std::string& name : grant.minds) {
    Session session(call.home, name, Lane::writing);
    Mind& mind = *TRY(session.mind_or_new(call.task));
    if (grant.provider.empty() ||
        TRY(Policy::load(mind)).reach(ConsentKind::cloud, grant.provider) <= grant.strictest)
      continue;
    TRY(record_consent(
        mind, {ConsentKind::cloud, grant.provider, true, grant.strictest, std::string(kPurpose)},
        call.task));
  }
  TRY(grant_to_agent(call.home.registry(), grant));
  for (const FileChange& change : plan.changes) TRY(apply_change(change));
  return {};
}

/// Also withdraws the consent that connecting gave, unless another grant still rests on it.
Result<void> disconnect_agent(Call& call, const Plan& plan) {
  if (plan.grant) TRY(revoke_grant(call.home.registry(), plan.grant->name));
  for (const FileChange& change : plan.changes) TRY(apply_change(change));
  if (!plan.grant) return {};
  const std::vector<Grant> others = TRY(list_grants(call.home.registry()));
  for (const std::string& name : plan.grant->minds) {
    Session session(call.home, name, Lane::writing);
    const auto needs_it = [&](const Grant& other) {
      return other.provider == plan.grant->provider && other.strictest != Privacy::public_ &&
             std::ranges::contains(other.minds, name);
    };
    if (!Mind::exists(session.files()) || std::ranges::any_of(others, needs_it)) continue;
    Mind& mind = *TRY(session.existing_mind(call.task));
    const Policy policy = TRY(Policy::load(mind));
    const Consent* consent = policy.find(ConsentKind::cloud, plan.grant->provider);
    if (consent != nullptr && consent->purpose == kPurpose)
      TRY(record_consent(mind, {.kind = ConsentKind::cloud, .subject = consent->subject},
                         call.task));
  }
  return {};
}

Result<Json> run_connect(Call& call) {
  const bool is_undo = call.request.flag("undo");
  const bool is_dry_run = call.request.flag("dry_run");
  const std::vector<Plan> plans = TRY(make_plans(call, is_undo));
  if (!is_undo && !is_dry_run && !call.request.flag("yes")) {
    return fail(Errc::needs_confirmation,
                "What an agent reads may reach its cloud. Look at the change with --dry-run, then "
                "add --yes to make it.");
  }
  Json agents = Json::array();
  for (const Plan& plan : plans) {
    agents.push_back(TRY(describe(call, plan, is_undo)));
    if (!is_dry_run) TRY(is_undo ? disconnect_agent(call, plan) : connect_agent(call, plan));
  }
  return Json{{"agents", agents}, {"undo", is_undo}, {"dry_run", is_dry_run}};
}

}  // namespace

Operation connect_operation() {
  return {
      .name = "connect",
      .summary = "Give your coding agents and desktop apps this memory",
      .details =
          "Finds the agents, shows the change to their settings and how much each will see, and "
          "asks. Each gets MCP tools; Claude Code and Codex also get hooks, which add memory to "
          "each prompt and record the session. Their scope is write unless given. Run it again to "
          "change what one may see.",
      .examples = {{"connect", "Every agent that is installed"},
                   {"connect codex --minds acme --privacy shareable",
                    "Only what is shareable in one mind"},
                   {"connect codex --undo", ""}},
      .parameters = with_grant_options(
          {{.name = "agent",
            .placeholder = "AGENT",
            .about = "Only this one",
            .place = Place::argument,
            .choices = agent_names()},
           {"no_hooks", Type::flag, "", "Tools only: add nothing to prompts, and record nothing"},
           {"hooks", Type::flag, "", "Put the hooks back, after --no-hooks"},
           {"undo", Type::flag, "", "Take Keepstone out of its settings, and revoke its access"},
           kDryRun,
           kYes}),
      .outputs = {{"agents", kArray}, {"undo", kBoolean}, {"dry_run", kBoolean}},
      .permission = Permission::owner,
      .target = Target::none,
      .is_local_only = true,
      .handler = run_connect};
}

}  // namespace keepstone
