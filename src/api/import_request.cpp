#include "api/import_request.h"

#include "api/embedding.h"
#include "memory/local_state.h"

namespace keepstone {

ImportRequest ImportRequest::from(const Request& request) {
  return {{.date_order = request.choice<DateOrder>("date_order", kDateOrders),
           .encoding = request.text("encoding"),
           .include_unremembered = request.flag("include_unremembered"),
           .keep_attachments = request.flag("attachments")},
          {.project = well_formed(request.text("project")),
           .privacy = request.choice<Privacy>("privacy", kPrivacyNames).value_or(Privacy::private_),
           .keep_secrets = request.flag("keep_secrets"),
           .readmit = request.flag("readmit"),
           .is_dry_run = request.flag("dry_run")}};
}

void ImportTotals::add(const ImportReport& report) {
  IntakeCounts& counts = sum_.counts;
  for (const auto count : {&IntakeCounts::added, &IntakeCounts::updated, &IntakeCounts::readmitted,
                           &IntakeCounts::unchanged, &IntakeCounts::held_back}) {
    counts.*count += report.counts.*count;
  }
  counts.door.masked += report.counts.door.masked;
  counts.door.flagged += report.counts.door.flagged;
  for (const auto& [source, added] : report.counts.added_by_source)
    counts.added_by_source[source] += added;
  sum_.skipped += report.skipped;
  sum_.files_left_out += report.files_left_out;
  sum_.warnings.append_range(report.warnings);
  if (report.counts.added > 0 && runs_that_added_++ == 0) sum_.run = report.run;
}

Result<ImportReport> store_import(Call& call, const Import& prepared, Mind& mind,
                                  const Filing& filing) {
  const PassageNumber first = TRY(kLastPassage.get(mind.store().db)) + 1;
  ImportReport report = TRY(prepared.store(mind, filing, call.task));
  TRY(advise_on_language(call, mind, first));
  return report;
}

void notice_door(const DoorCounts& door, Task& task) {
  if (door.masked > 0) {
    task.notice(fmt("Masked {}, such as API keys. --keep-secrets stores them as they are.",
                    counted(door.masked, "secret")));
  }
  if (door.flagged > 0) {
    task.notice(
        fmt("Flagged {} for reading like an order to a model. Models are not given it until you "
            "look at "
            "`keepstone list --flagged` and run `keepstone unflag ID`.",
            counted(door.flagged, "item")));
  }
}

Json ImportTotals::reply(Call& call) const {
  const IntakeCounts& counts = sum_.counts;
  const bool is_dry_run = call.request.flag("dry_run");
  if (counts.held_back > 0) {
    call.task.notice(fmt("Held back {} that you had forgotten. --readmit lets it in again.",
                         counted(counts.held_back, "item")));
  }
  if (counts.unchanged > 0 && (call.request.has("project") || call.request.has("privacy"))) {
    call.task.notice("Items that were stored already keep their project and privacy class.");
  }
  notice_door(counts.door, call.task);
  if (!sum_.warnings.empty())
    call.task.notice("Not everything was read as it stands. The warnings say what and where.");
  return {{"added", counts.added},
          {"updated", counts.updated},
          {"readmitted", counts.readmitted},
          {"unchanged", counts.unchanged},
          {"skipped", sum_.skipped},
          {"held_back", counts.held_back},
          {"files_left_out", sum_.files_left_out},
          {"masked", counts.door.masked},
          {"flagged", counts.door.flagged},
          {"embedded", embedded},
          {"sources", counts.added_by_source},
          {"import", runs_that_added_ == 1 && !is_dry_run ? Json(sum_.run.text()) : Json()},
          {"dry_run", is_dry_run},
          {"warnings", sum_.warnings}};
}

}  // namespace keepstone
