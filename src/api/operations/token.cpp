#include "access/audit_query.h"
#include "api/grant_request.h"
#include "api/routing.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 3> kTokenActions = {"list", "create", "revoke"};

Result<Json> create_token_for(Call& call, const std::string& name) {
  // The audit gives those names to agents that were started without one, and to the owner.
  if (!is_plain_name(name) || name == "mcp" || name == "hook" || name == kOwnersLabel)
    return fail(
        Errc::usage,
        "A token's name is 1 to 64 letters, digits, '-' or '_', and is not mcp, hook or owner.");
  const Grant grant = TRY(grant_from(call, {.name = name}));
  std::int64_t items = 0;
  for (const std::string& mind : grant.minds) {
    Session session(call.home, mind, Lane::reading);
    const Policy policy = TRY(policy_of(session, call.task));
    session.release(call.task);
    items += TRY(count_visible(call, {mind},
                               Caller{grant}.scope_under(policy, mind, call.task).strictest()));
  }
  const std::string token = TRY(grant_to_token(call.home.registry(), grant));
  Json reply = {{"token", token}};
  reply.update(to_json(grant));
  reply["items"] = items;
  return reply;
}

Result<Json> describe_grants(Home& home) {
  Json grants = Json::array();
  for (const Grant& grant : TRY(list_grants(home.registry()))) {
    Json json = to_json(grant);
    json["is_token"] = grant.is_token;
    json["created_at"] = format_time(grant.created_at);
    json["read_in_last_hour"] = TRY(home.audit().items_in_last_hour(grant.name));
    const std::vector<Access> last = TRY(home.audit().entries(grant.name, grant.created_at, 1));
    json["used_at"] = last.empty() ? Json() : Json(format_time(last.front().at));
    grants.push_back(std::move(json));
  }
  return Json{{"grants", grants}};
}

Result<Json> run_token(Call& call) {
  const std::string action = call.request.has("action") ? call.request.text("action") : "list";
  const std::string name = call.request.text("name");
  if (name.empty() != (action == "list"))
    return fail(Errc::usage, "Use `token list`, `token create NAME` or `token revoke NAME`.");
  if (action == "list") return describe_grants(call.home);
  if (action == "create") return create_token_for(call, name);
  if (TRY(grant_of_agent(call.home.registry(), name)))
    call.task.notice(
        fmt("Its settings and its cloud consent stay. `keepstone connect {} --undo` tidies the "
            "first, and `keepstone consent` lists the second.",
            name));
  if (!TRY(revoke_grant(call.home.registry(), name)))
    return fail(Errc::not_found,
                "No token or agent has that name. `keepstone token list` shows them.");
  return Json{{"revoked", name}};
}

}  // namespace

Operation token_operation() {
  return {.name = "token",
          .summary = "List, create or revoke the tokens that `serve` asks for",
          .details =
              "A token is shown once, and only its hash is kept. Its scope is read unless given. "
              "The list also has the connected agents, and revoking either takes effect on its "
              "next request.",
          .examples = {{"token create notes-app --scope write", ""},
                       {"token create dashboard --minds work --privacy shareable",
                        "Reads only what is shareable at work"},
                       {"token revoke notes-app", ""}},
          .parameters =
              with_grant_options({{.name = "action",
                                   .placeholder = "ACTION",
                                   .about = "What to do",
                                   .place = Place::argument,
                                   .choices = kTokenActions},
                                  {"name", Type::text, "NAME", "What it is for", Place::argument}}),
          .permission = Permission::owner,
          .target = Target::none,
          .handler = run_token};
}

}  // namespace keepstone
