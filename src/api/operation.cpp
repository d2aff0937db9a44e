#include "api/operation.h"

#include "api/audit/entry.h"
#include "api/confinement.h"
#include "api/identity/admission.h"
#include "api/routing.h"
#include "api/sync/team.h"
#include "api/table.h"

namespace keepstone {
namespace {

Result<void> check_rights(const Operation& operation, const Caller& caller) {
  if (operation.is_local_only && !caller.is_local)
    return fail(Errc::forbidden, "{} names files, so it runs only on the command line.",
                operation.name);
  if (caller.grant.permission >= operation.permission) return {};
  if (operation.permission == Permission::owner)
    return fail(Errc::forbidden, "Only the owner may do that.");
  return fail(Errc::forbidden, "That needs the scope {}, which this caller lacks. Ask the owner.",
              kPermissionNames[std::to_underlying(operation.permission)]);
}

Result<void> check_rights(const Operation& operation, const Request& request,
                          const Caller& caller) {
  for (const Parameter& parameter : operation.parameters) {
    if (parameter.is_local_only && request.has(parameter.name) && !caller.is_local)
      return fail(Errc::forbidden, "{} names a file, so it works only on the command line.",
                  parameter.spelling());
  }
  if (request.flag("restricted") && !caller.is_owner())
    return fail(Errc::forbidden, "Only the owner may read restricted items.");
  return {};
}

/// Gives the call its visits, as far as consents and this device's body allow.
Result<void> admit(Call& call, const std::vector<std::string>& minds, const Operation& operation) {
  const Target target = operation.target;
  const std::string& who = call.caller.grant.name;
  std::vector<Error> refusals;
  for (const std::string& mind : minds) {
    if (call.caller.is_owner()) {
      call.visits.push_back(
          {mind, call.request.flag("restricted") ? Scope::everything() : Scope::owner()});
      continue;
    }
    Session session(call.home, mind, target == Target::filing ? Lane::writing : Lane::reading);
    const Result<Policy> policy = policy_of(session, call.task);
    if (policy && target == Target::filing)
      call.consents = TRY(consents_to_store(call.home, *policy, who));
    if (!policy) {
      refusals.push_back(policy.error());
    } else if (target != Target::filing && !policy->allows(ConsentKind::use, who)) {
      refusals.push_back(
          {Errc::forbidden,
           fmt("The owner has withdrawn consent for '{}' to read the mind '{}'.", who, mind)});
    } else {
      call.visits.push_back({mind, call.caller.scope_under(*policy, mind, call.task)});
    }
  }
  if (call.visits.empty()) return std::unexpected(refusals.front());
  for (const Error& refusal : refusals) call.task.notice(refusal.message);
  TRY(confine(call, operation));
  call.scope = call.visits.front().scope;
  call.session = Session(call.home, call.visits.front().mind, call.session.lane());
  return {};
}

/// `wiki` and `body` are open to readers, and check themselves who may write. An emergency stop
/// must not wait for a database.
bool may_write(const Operation& operation, const Request& request) {
  const std::string action = request.text("action");
  if (operation.name == "wiki") return action == "edit" || action == "import";
  if (operation.name == "body")
    return !action.empty() && action != "list" && action != "check" && action != "stop";
  return operation.permission != Permission::read;
}

std::vector<std::string> minds_written_by(const Operation& operation, const Request& request,
                                          std::vector<std::string> minds) {
  if (!may_write(operation, request) || operation.target == Target::none ||
      operation.name == "sync")
    return {};
  if (request.has("to")) minds.push_back(request.text("to"));
  return minds;
}

Result<Json> run(const Operation& operation, Json input, const Caller& caller, Home& home,
                 Task& task, std::shared_ptr<File> sent_file, Access& access) {
  TRY(check_rights(operation, caller));
  std::string named = caller.mind;
  if (const auto mind = input.find("mind");
      operation.target != Target::none && mind != input.end()) {
    if (!mind->is_null()) named = TRY(MindFiles::in({}, std::string(text_at(input, "mind")))).name;
    input.erase(mind);
  }
  Request request = TRY(Request::check(input, operation.parameters));
  describe_request(operation, request, access);
  TRY(check_rights(operation, request, caller));
  const std::optional<RecentOnly> recent =
      TRY(admit_by_trust(operation, request, caller, home, task));
  if (recent) request = TRY(recent->narrow(operation, request, input, home.effects().now()));
  if (const auto& fault = home.settings_fault(); fault && !operation.runs_with_faulty_settings) {
    return std::unexpected(*fault);
  }
  const std::vector<std::string> minds =
      TRY(choose_minds(operation, request, named, caller, home, task));
  if (operation.target != Target::none) access.minds = join(minds, " ");

  Session session(home, minds.front(),
                  operation.permission == Permission::read ? Lane::reading : Lane::writing);
  Call call{home, session, request, Scope::automatic(Privacy::public_), task, caller};
  call.sent_file = std::move(sent_file);
  TRY(admit(call, minds, operation));
  WriteThrough team(home, minds_written_by(operation, request, minds), task);
  Json reply = TRY(operation.handler(call));
  session.release(task);
  if (recent) TRY(recent->prune(reply));
  if (const Result<void> kept = team.finish(task); !kept) {
    // An erasure's receipt is worth more than the error.
    if (!reply.contains("erased") || !reply.contains("pending"))
      return std::unexpected(kept.error());
    reply["pending"].push_back(kept.error().message);
  }
  const std::vector<Id> disclosed = items_disclosed_in(reply);
  if (!caller.is_owner()) TRY(home.audit().charge(caller.grant, disclosed));
  describe_reply(request, reply, disclosed, access);
  reply["notices"] = task.notices;
  return reply;
}

}  // namespace

Result<Json> invoke(const Operation& operation, const Json& input, const Caller& caller, Home& home,
                    Task& task, std::shared_ptr<File> sent_file) {
  Access access{.at = home.effects().now(),
                .who = caller.grant.name,
                .transport = std::string(caller.transport),
                .operation = std::string(operation.name),
                .outcome = "ok"};
  Result<Json> reply;
  try {
    reply = run(operation, input, caller, home, task, std::move(sent_file), access);
  } catch (const std::exception& thrown) {
    reply = std::unexpected(error_for(thrown));
  }
  // Where its key is kept is for the owner, whom a hook's message reaches.
  if (!reply && reply.error().code == Errc::locked && !caller.is_owner() &&
      caller.transport != "hook")
    reply =
        fail(Errc::locked, "The mind is locked. The owner can see why with `keepstone status`.");
  if (!reply) access.outcome = name_of(reply.error().code);
  home.audit().note(std::move(access));
  // What cannot be written now is kept for the next try.
  if (home.audit().is_overdue()) std::ignore = home.audit().flush();
  return reply;
}

}  // namespace keepstone
