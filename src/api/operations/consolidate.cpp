#include "consolidate/consolidate.h"

#include <cmath>

#include "api/anchoring.h"
#include "api/filters.h"
#include "api/journal_json.h"
#include "api/judging.h"
#include "api/nightly.h"
#include "api/table.h"
#include "consolidate/estimate.h"
#include "sync/merger.h"

namespace keepstone {
namespace {

Result<Json> run_in_own_process(Call& call) {
  std::vector<std::string> arguments = {"--mind", call.visits.front().mind, "consolidate"};
  if (const auto limit = call.request.integer("limit"))
    arguments.push_back(fmt("--limit={}", *limit));
  if (call.request.flag("no_model")) arguments.emplace_back("--no-model");
  return run_apart(call.home, arguments, call.task);
}

void explain(const Consolidated& done, Task& task) {
  if (done.read == 0 && done.unread == 0 && done.record.pages == 0) {
    task.notice("Nothing was new since the last run.");
  } else if (done.read > 0 && done.record.accepted + done.record.repeated == 0) {
    task.notice("None of what was read gave a fact. `keepstone review skipped` says why.");
  }
  if (done.contested > 0)
    task.notice(fmt("{} conflict with others. Settle them with `keepstone review`.",
                    counted(done.contested, "new fact")));
}

Result<Json> run_consolidate(Call& call) {
  const Request& request = call.request;
  const bool is_dry_run = request.flag("dry_run");
  if (!call.caller.is_local && !is_dry_run) return run_in_own_process(call);
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  const LanguageModels models =
      request.flag("no_model") ? LanguageModels{}
                               : TRY(open_language_models(call.home.settings(), call.home.network(),
                                                          call.home.effects(), reach_in(mind)));
  const ConsolidationWork work{models, judges_of(call), request.integer("limit")};
  const Estimate estimate = TRY(estimate_consolidation(mind, work, call.task));

  Consolidated done{.unread = estimate.episodes};
  if (const LanguageModel* model = models[Duty::extract]) done.record.model = model->name();
  std::optional<MergerRole> role;
  if (!is_dry_run) role = TRY(MergerRole::take_or_submit(mind, call.task));
  const bool is_submitted = !is_dry_run && !role;
  if (role) {
    const FileLock only_run = TRY(claim_consolidation(call.home));
    done = TRY(consolidate(mind, work, call.task).transform_error([](Error cause) {
      if (cause.code == Errc::interrupted)
        cause.message += " What was done is kept, and `keepstone consolidate` goes on from there.";
      return cause;
    }));
    explain(done, call.task);
    TRY(role->answer_submissions(call.task));
    role.reset();
  }
  const auto anchored = is_dry_run || is_submitted ? std::nullopt : anchor_queued_runs(call, mind);
  Json expected = to_json(estimate.spending);
  expected["episodes"] = estimate.episodes;
  expected["seconds"] = std::llround(std::ceil(estimate.seconds));
  return Json{{"accepted", done.record.accepted},
              {"rejected", done.record.rejected},
              {"pages", done.record.pages},
              {"read", done.read},
              {"unread", done.unread},
              {"repeated", done.record.repeated},
              {"updated", done.updated},
              {"contested", done.contested},
              {"compacted", done.compacted},
              {"aliases", done.aliases},
              {"run", done.record.run.empty() ? Json() : Json(done.record.run)},
              {"model", done.record.model.empty() ? Json() : Json(done.record.model)},
              {"spent", to_json(done.record.spent)},
              {"estimate", expected},
              {"anchored", anchored ? Json(*anchored) : Json()},
              {"submitted", is_submitted},
              {"dry_run", is_dry_run}};
}

}  // namespace

Operation consolidate_operation() {
  return {.name = "consolidate",
          .summary = "Distil new history into facts and wiki pages",
          .details =
              "It reads what people said and noted, the newest first, and keeps the claims that "
              "their source supports. With no language model it quotes. Stop it at any time: the "
              "next run goes on from there.",
          .examples = {{"consolidate --dry-run", "Estimate the time and the cost"},
                       {"consolidate --limit 500", "Only the newest 500 messages and notes"}},
          .parameters = {{.name = "limit",
                          .type = Type::integer,
                          .placeholder = "N",
                          .about = "Read at most N messages and notes",
                          .least = 1},
                         {"no_model", Type::flag, "", "Quote, even if a language model is set"},
                         kDryRun},
          .outputs = {{"accepted", kNumber},
                      {"rejected", kNumber},
                      {"pages", kNumber},
                      {"read", kNumber},
                      {"unread", kNumber},
                      {"spent", kObject},
                      {"estimate", kObject},
                      {"dry_run", kBoolean}},
          .permission = Permission::owner,
          .handler = run_consolidate};
}

}  // namespace keepstone
