#include "api/auto_import.h"
#include "api/embedding.h"
#include "api/filters.h"
#include "api/import_request.h"
#include "api/table.h"

namespace keepstone {
namespace {

Result<Json> import_paths(Call& call, const ImportRequest& wanted) {
  Session& session = call.session;
  const bool has_mind = Mind::exists(session.files());
  // A damaged mind should be refused before a long reading, but bad input must not create one.
  if (has_mind) TRY(session.existing_mind(call.task));
  std::vector<Source> sources;
  for (const std::string& path : call.request.texts("paths")) {
    sources.push_back(TRY(is_web_address(path) ? Source::fetch(path, session.network(),
                                                               session.effects().now(), call.task)
                                               : Source::open(path, call.task)));
  }
  const Import prepared = TRY(Import::prepare(std::move(sources), wanted.reading, call.task));

  std::optional<Mind> stand_in;
  if (wanted.filing.is_dry_run && !has_mind)
    stand_in.emplace(TRY(Mind::empty(session.files(), session.effects())));
  Mind& mind = stand_in ? *stand_in : *TRY(session.mind_or_new(call.task));
  ImportTotals totals;
  totals.add(TRY(store_import(call, prepared, mind, wanted.filing)));
  if (!wanted.filing.is_dry_run) totals.embedded = TRY(embed_after_write(call, mind));
  return totals.reply(call);
}

Result<Json> run(Call& call) {
  const Request& request = call.request;
  const bool is_auto = request.flag("auto");
  if (is_auto == request.has("paths"))
    return fail(Errc::usage, "Give a PATH, a URL or --auto, and not both.");
  if (!is_auto && (request.has("assign") || request.has("skip")))
    return fail(Errc::usage, "--assign and --skip go with --auto.");
  const ImportRequest wanted = ImportRequest::from(request);
  if (wanted.filing.readmit && !wanted.filing.is_dry_run && !request.flag("yes")) {
    return fail(Errc::needs_confirmation,
                "--readmit brings back what you had forgotten. Add --yes to do it, or --dry-run to "
                "count it.");
  }
  return is_auto ? import_agent_histories(call, wanted) : import_paths(call, wanted);
}

}  // namespace

Operation import_operation() {
  return {
      .name = "import",
      .summary = "Take in exports, agent logs, notes and pages",
      .details =
          "Reads the exports of ChatGPT, Claude, Gemini and Perplexity; the logs of Claude Code, "
          "Codex "
          "and Hermes; the MCP memory server's file; Markdown and Obsidian vaults, text, PDF and "
          "HTML; and "
          "messages as JSON, JSON Lines or CSV with a text field. Folders and archives are "
          "searched. "
          "Importing again adds only what is new. Text can be found by keyword at once; embedding "
          "follows, and can be stopped with Ctrl-C and resumed.",
      .examples = {{"import ~/Downloads/chatgpt-export.zip", "The zip as ChatGPT sends it"},
                   {"import --auto",
                    "Find the coding agents' histories, and choose a mind for each project"},
                   {"import ~/Notes --project garden --dry-run", "See what a vault would add"}},
      .parameters =
          {{"paths", Type::texts, "PATH", "A file, archive, folder or URL, or - for standard input",
            Place::argument},
           {"auto", Type::flag, "", "Find the histories of Claude Code, Codex and Hermes"},
           {"assign", Type::texts, "PROJECT=MIND",
            "With --auto: import this project there, from now on"},
           {"skip", Type::texts, "PROJECT", "With --auto: leave this project out, from now on"},
           {"dry_run", Type::flag, "", "Only say what would happen"},
           kNoEmbed,
           {"project", Type::text, "NAME", "File it under this project"},
           kPrivacy,
           {"attachments", Type::flag, "",
            "Also keep the images and files that messages and notes hold"},
           kKeepSecrets,
           {"readmit", Type::flag, "", "Let in again what you had forgotten"},
           {"yes", Type::flag, "", "Do not ask; with --auto, new projects go to this mind"},
           {.name = "date_order",
            .placeholder = "ORDER",
            .about = "How to read dates like 01/02/2026",
            .choices = kDateOrders},
           {"encoding", Type::text, "NAME", "For text that is not Unicode or Windows-1252"},
           {"include_unremembered", Type::flag, "",
            "Also take chats that ChatGPT was told not to remember"}},
      .outputs = {{"added", kNumber},
                  {"updated", kNumber},
                  {"readmitted", kNumber},
                  {"unchanged", kNumber},
                  {"skipped", kNumber},
                  {"held_back", kNumber},
                  {"files_left_out", kNumber},
                  {"masked", kNumber},
                  {"flagged", kNumber},
                  {"embedded", kNumber},
                  {"sources", kObject},
                  {"dry_run", kBoolean},
                  {"warnings", kArray}},
      .permission = Permission::write,
      .is_local_only = true,
      .handler = run};
}

}  // namespace keepstone
