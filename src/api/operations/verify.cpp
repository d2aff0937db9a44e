#include "api/table.h"
#include "memory/verification.h"

namespace keepstone {
namespace {

Result<Json> verify(Call& call) {
  Session& session = call.session;
  Verification verdict;
  // A key with no mind beside it means that one was here.
  if (Mind::exists(session.files()) || path_exists(session.files().key())) {
    verdict = TRY(verify_mind(session.files(), call.home.effects(), call.task));
    // Opening resumes an erasure that a crash cut short.
    if (verdict.problems.empty()) TRY(session.existing_mind(call.task));
  } else {
    call.task.notice(session.no_mind_yet());
  }
  if (call.caller.is_owner()) {
    const auto broken = call.home.audit().first_break();
    if (!broken) call.task.notice(broken.error().message);
    if (broken && *broken)
      call.task.notice(
          fmt("The log of agents' calls was altered, at or before entry {}.", **broken));
  }
  Json reply = {
      {"ok", verdict.problems.empty()}, {"events", verdict.events}, {"problems", verdict.problems}};
  if (!verdict.problems.empty()) {
    reply.update(to_json(Error{Errc::corrupt,
                               "The mind is not as it was written. Keep a copy of its files, then "
                               "put back a backup. To give "
                               "up one damaged item instead, run `keepstone forget ID`."}));
  }
  return reply;
}

}  // namespace

Operation verify_operation() {
  return {
      .name = "verify",
      .summary = "Check that nothing was changed, lost or reordered",
      .details =
          "Checks every event against its hashes and the signed checkpoints, and names each that "
          "fails. Exits with 1 unless all is well.",
      .examples = {{"verify", ""}},
      .outputs = {{"ok", kBoolean}, {"events", kNumber}, {"problems", kArray}},
      .permission = Permission::admin,
      .handler = verify};
}

}  // namespace keepstone
