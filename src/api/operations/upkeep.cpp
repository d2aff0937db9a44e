#include "api/embedding.h"
#include "api/filters.h"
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

Result<Json> rebuild(Call& call) {
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  Counts counts;
  Position events = 0;
  TRY(mind.write_views(call.task, [&]() -> Result<void> {
    TRY(rebuild_views(mind.store(), call.task));
    counts = TRY(count_items(mind.store()));
    events = TRY(mind.store().log.last());
    return {};
  }));
  const std::int64_t embedded = TRY(embed_after_write(call, mind));
  return Json{{"events", events}, {"items", counts.items}, {"embedded", embedded}};
}

Result<Json> embed(Call& call) {
  std::int64_t embedded = 0;
  if (Mind::exists(call.session.files())) {
    embedded = TRY(embed_waiting(call, *TRY(call.session.existing_mind(call.task))));
  } else {
    TRY(call.home.model().load(call.task));
    call.task.notice(call.session.no_mind_yet());
  }
  return Json{{"embedded", embedded}, {"model", call.home.model().name()}};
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

Operation rebuild_operation() {
  return {.name = "rebuild",
          .summary = "Make every index again from the log",
          .details = "The log is not touched. Embedding again takes as long as it did at import.",
          .examples = {{"rebuild --no-embed", "Keyword search at once; the vectors later"}},
          .parameters = {kNoEmbed},
          .outputs = {{"events", kNumber}, {"items", kNumber}, {"embedded", kNumber}},
          .permission = Permission::admin,
          .handler = rebuild};
}

Operation embed_operation() {
  return {.name = "embed",
          .summary = "Finish making everything searchable by meaning",
          .details =
              "Embeds whatever has no vector from the current model, downloading the model if need "
              "be. Ctrl-C keeps what is done.",
          .examples = {{"embed", ""}},
          .outputs = {{"embedded", kNumber}, {"model", kString}},
          .permission = Permission::admin,
          .handler = embed};
}

}  // namespace keepstone
