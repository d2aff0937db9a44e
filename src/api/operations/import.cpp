#include "harvest/import.h"

#include "api/embedding.h"
#include "api/filters.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 2> kDateOrders = {"day-first", "month-first"};

void add_notices(const ImportReport& report, Call& call) {
  if (report.counts.held_back > 0) {
    call.task.notice(
        fmt("Held back {} that you had forgotten.", counted(report.counts.held_back, "item")));
  }
  if (report.counts.unchanged > 0 && (call.request.has("project") || call.request.has("privacy"))) {
    call.task.notice("Items that were stored already keep their project and privacy class.");
  }
  if (!report.warnings.empty()) {
    call.task.notice("Not everything was read as it stands. The warnings say what and where.");
  }
}

Result<Json> run(Call& call) {
  const Request& request = call.request;
  // A damaged mind should be refused before a long reading, but bad input must not create one.
  if (Mind::exists(call.session.files())) TRY(call.session.existing_mind(call.task));
  const Import prepared =
      TRY(Import::prepare(request.texts("paths"),
                          {.date_order = request.choice<DateOrder>("date_order", kDateOrders),
                           .encoding = request.text("encoding"),
                           .include_unremembered = request.flag("include_unremembered")},
                          call.task));
  Mind& mind = *TRY(call.session.mind_or_new(call.task));
  const Filing filing{
      well_formed(request.text("project")),
      request.choice<Privacy>("privacy", kPrivacyNames).value_or(Privacy::private_)};
  const ImportReport report = TRY(prepared.store(mind, filing, call.task));
  add_notices(report, call);
  const std::int64_t embedded = TRY(embed_after_write(call, mind));
  return Json{{"added", report.counts.added}, {"unchanged", report.counts.unchanged},
              {"skipped", report.skipped},    {"held_back", report.counts.held_back},
              {"embedded", embedded},         {"import", report.run.text()},
              {"warnings", report.warnings}};
}

}  // namespace

Operation import_operation() {
  return {
      .name = "import",
      .summary = "Take in an export, a folder or a file of messages",
      .details =
          "Reads ChatGPT exports, and messages as JSON, JSON Lines or CSV with a text field and "
          "optionally role, speaker, timestamp, id, conversation_id and title. Zips and folders "
          "are "
          "searched. Importing again adds only what is new. Text can be found by keyword at once; "
          "embedding follows, and can be stopped with Ctrl-C and resumed.",
      .examples = {{"import ~/Downloads/chatgpt-export.zip", "The zip as ChatGPT sends it"},
                   {"import chats.csv --project garden", "A spreadsheet, filed under a project"}},
      .parameters = {{"paths", Type::texts, "PATH",
                      "A file, zip or folder, or - for standard input", Place::argument, true},
                     kNoEmbed,
                     {"project", Type::text, "NAME", "File it under this project"},
                     kPrivacy,
                     {.name = "date_order",
                      .placeholder = "ORDER",
                      .about = "How to read dates like 01/02/2026",
                      .choices = kDateOrders},
                     {"encoding", Type::text, "NAME",
                      "For text that is not Unicode or Windows-1252"},
                     {"include_unremembered", Type::flag, "",
                      "Also take chats that ChatGPT was told not to remember"}},
      .outputs = {{"added", kNumber},
                  {"unchanged", kNumber},
                  {"skipped", kNumber},
                  {"held_back", kNumber},
                  {"embedded", kNumber},
                  {"import", kString},
                  {"warnings", kArray}},
      .permission = Permission::write,
      .is_local_only = true,
      .handler = run};
}

}  // namespace keepstone
