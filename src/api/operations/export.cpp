#include "vault/export.h"

#include "api/backup_steps.h"
#include "api/filters.h"
#include "api/table.h"
#include "base/text.h"

namespace keepstone {
namespace {

Result<void> note_export(const Path& home, const Path& folder, const Id& mind) {
  BackupRegister backups = TRY(BackupRegister::open(home));
  backups.note_export(folder, mind);
  return backups.save();
}

Result<Json> run_export(Call& call) {
  const Path folder = folder_named(call.request.text("folder"));
  TRY(check_is_a_place_for_copies(call.home, folder));
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  std::optional<Selection> part;
  if (has_a_filter(call.request))
    part = Selection{.filter = TRY(filter_of(call, mind)), .scope = call.scope};
  const Exported done =
      TRY(export_mind(mind, folder, part, call.home.settings().my_name, call.task));
  if (const auto noted = note_export(call.home.path(), folder, mind.store().identity.id); !noted)
    call.task.notice(fmt("Receipts will not name this export. {}", noted.error().message));
  call.task.notice(fmt(
      "An export is plain text{}, and forgetting does not reach it. `keepstone backup` makes a "
      "copy that is encrypted and kept up to date.",
      done.restricted == 0 ? "" : fmt(", with {}", counted(done.restricted, "restricted item"))));
  if (const auto names = call.home.mind_names(); names.size() > 1 && call.caller.mind.empty())
    call.task.notice(fmt("This is one of {}. Export another with --mind NAME.",
                         counted(std::ssize(names), "mind")));
  return Json{{"path", folder.string()}, {"mind", mind.files().name}, {"whole", !part},
              {"events", done.events},   {"items", done.items},       {"files", done.files},
              {"bytes", done.bytes}};
}

}  // namespace

Operation export_operation() {
  return {.name = "export",
          .summary = "Write a mind out as JSONL and Markdown",
          .details =
              "It can be read with no Keepstone, and has JSON Schemas and a signed list of "
              "checksums. With no filter it holds everything, restricted items too, and `keepstone "
              "restore` brings it back.",
          .examples = {{"export ~/my-memory", "The whole mind"},
                       {"export ~/acme-notes --project acme", "One project, to read or hand over"}},
          .parameters = with_filters(
              {{.name = "folder",
                .placeholder = "DIR",
                .about = "A new or empty folder",
                .place = Place::argument,
                .is_required = true},
               {"restricted", Type::flag, "", "With a filter, include restricted items"}}),
          .outputs = {{"path", kString},
                      {"mind", kString},
                      {"whole", kBoolean},
                      {"events", kNumber},
                      {"items", kNumber},
                      {"files", kNumber},
                      {"bytes", kNumber}},
          .permission = Permission::owner,
          .is_local_only = true,
          .handler = run_export};
}

}  // namespace keepstone
