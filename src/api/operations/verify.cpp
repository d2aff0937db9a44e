#include "api/backups.h"
#include "api/table.h"
#include "memory/verification.h"

namespace keepstone {
namespace {

/// With an error that gives `advice`, if there are problems.
Json verdict_reply(const Verification& verdict, std::string_view advice) {
  Json reply = {
      {"ok", verdict.problems.empty()}, {"events", verdict.events}, {"problems", verdict.problems}};
  if (!verdict.problems.empty()) reply.update(to_json(Error{Errc::corrupt, std::string(advice)}));
  return reply;
}

Result<Verification> examine_mind(Call& call) {
  Session& session = call.session;
  // A key with no mind beside it means that one was here.
  if (!Mind::exists(session.files()) && !path_exists(session.files().key())) {
    call.task.notice(session.no_mind_yet());
    return Verification();
  }
  Verification verdict = TRY(verify_mind(session.files(), call.home.effects(), call.task));
  // Opening resumes an erasure that a crash cut short.
  if (verdict.problems.empty()) TRY(session.existing_mind(call.task));
  return verdict;
}

void examine_audit(Call& call) {
  const auto broken = call.home.audit().first_break();
  if (!broken) call.task.notice(broken.error().message);
  if (broken && *broken)
    call.task.notice(fmt("The log of agents' calls was altered, at or before entry {}.", **broken));
}

Result<Json> verify_whole_mind(Call& call) {
  const bool may_repair = call.request.flag("repair");
  if (may_repair && !(call.caller.is_owner() && call.caller.is_local))
    return fail(Errc::forbidden, "Only the owner may repair a mind, on the command line.");
  Verification verdict = TRY(examine_mind(call));
  std::vector<std::string> repaired;
  if (may_repair && !verdict.problems.empty()) {
    call.session.release(call.task);
    repaired = TRY(repair_from_backups(call));
    verdict = TRY(examine_mind(call));
  }
  if (call.caller.is_owner()) examine_audit(call);
  Json reply = verdict_reply(
      verdict, fmt("The mind is not as it was written{}. To give up one damaged item instead, run "
                   "`keepstone forget ID`.",
                   may_repair ? ", and the backups could not mend it all. Keep a copy of its "
                                "files, then put back an older one with `keepstone restore`"
                              : ". `keepstone verify --repair` mends it from a backup"));
  if (may_repair) reply["repaired"] = repaired;
  return reply;
}

Result<Json> verify_receipt(Call& call) {
  Json reply = verdict_reply(
      {.problems = TRY(check_receipt(call, absolute_path(call.request.text("receipt"))))},
      "Do not rely on this receipt. Ask for the file as it was written.");
  reply["checked"] = "receipt";
  return reply;
}

Result<Json> verify(Call& call) {
  if (call.request.has("receipt") && call.request.flag("repair"))
    return fail(Errc::usage, "Give only one of --receipt and --repair.");
  return call.request.has("receipt") ? verify_receipt(call) : verify_whole_mind(call);
}

}  // namespace

Operation verify_operation() {
  return {
      .name = "verify",
      .summary = "Check that nothing was changed, lost or reordered",
      .details =
          "Checks every event against its hashes and the signed checkpoints, and names each that "
          "fails. Exits with 1 unless all is well.",
      .examples = {{"verify", ""}, {"verify --repair", "Mend any damage from a backup"}},
      .parameters = {{"repair", Type::flag, "", "Mend damage from a registered backup"},
                     {.name = "receipt",
                      .placeholder = "FILE",
                      .about = "Check an erasure's receipt instead; needs no mind",
                      .is_local_only = true}},
      .outputs = {{"ok", kBoolean}, {"events", kNumber}, {"problems", kArray}},
      .permission = Permission::admin,
      .handler = verify};
}

}  // namespace keepstone
