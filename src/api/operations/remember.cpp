#include "facts/remember.h"

#include "api/confinement.h"
#include "api/embedding.h"
#include "api/filters.h"
#include "api/import_request.h"
#include "api/item_json.h"
#include "api/judging.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 2> kKinds = {"fact", "procedure"};

Result<Json> run_remember(Call& call) {
  const Request& request = call.request;
  const Privacy privacy = TRY(privacy_to_file(call));
  const bool is_owner = call.caller.is_owner();
  if (request.flag("here") && request.has("project"))
    return fail(Errc::usage, "Give --here or --project, not both.");
  if (request.flag("here") && call.caller.folder.empty())
    call.task.notice("This caller is in no folder, so the fact is filed under no project.");
  Statement statement{
      .text = request.text("text"),
      .from = request.texts("from"),
      .supersedes = request.texts("supersedes"),
      .project =
          well_formed(request.flag("here") ? call.caller.project() : request.text("project")),
      .privacy = privacy,
      .importance =
          request.choice<Importance>("importance", kImportanceNames).value_or(Importance::normal),
      .keep_secrets = request.flag("keep_secrets"),
      .source = request.choice<Provenance>("source", kProvenanceNames)
                    .value_or(is_owner ? Provenance::user_stated : Provenance::agent_inferred),
      .kind = request.choice<Kind>("kind", kKindNames)
                  .value_or(request.has("trigger") ? Kind::procedure : Kind::fact),
      .trigger = request.text("trigger"),
      .agent = call.caller.grant.name,
      .scope = scope_of_changes(call),
      .consents = call.consents,
      .links = request.texts("links")};
  if (!request.flag("keep_both")) statement.judges = judges_of(call);
  if (const auto at = TRY(request.time("at", call.home.effects().now()))) statement.at = at->first;
  TRY(check_statement(statement));

  Mind& mind = *TRY(call.session.mind_or_new(call.task));
  const Remembered remembered = TRY(remember(mind, statement, call.task));
  notice_door(remembered.door, call.task);
  if (!std::ranges::contains(remembered.related, remembered.id))
    embed_or_notice(call, mind, remembered.passages);
  return Json{{"id", remembered.id.text()},
              {"outcome", kOutcomeNames[std::to_underlying(remembered.outcome)]},
              {"related", to_json(remembered.related)},
              {"mind", mind.files().name},
              {"masked", remembered.door.masked},
              {"flagged", remembered.door.flagged}};
}

}  // namespace

Operation remember_operation() {
  return {
      .name = "remember",
      .summary = "Store a fact or a procedure",
      .details =
          "A fact is one sentence that stands alone. It is on the disk before the reply comes. If "
          "it changes an older fact it replaces that one, which stays in its history.",
      .examples =
          {{"remember \"I am allergic to walnuts.\"", ""},
           {"remember \"I live in Porto.\" --at 2025-06-01 --supersedes 7Q3M9XKD2B",
            "Say which fact it replaces"},
           {R"(remember --kind procedure --trigger "cut a release" "1. Tag {version}. 2. Push.")",
            "A how-to, which `context` gives when it is called for"}},
      .parameters = {{"text", Type::text, "TEXT", "The fact", Place::sentence, true},
                     {"at", Type::text, "TIME", "When it became true; now unless given"},
                     {"from", Type::texts, "ID", "An item that it rests on, and is forgotten with"},
                     {"supersedes", Type::texts, "ID", "A fact that it replaces"},
                     {"links", Type::texts, "ID", "A fact that it joins to another"},
                     {"keep_both", Type::flag, "", "Replace nothing, even if it seems to conflict"},
                     {"project", Type::text, "NAME", "File it under this project"},
                     {.name = "importance",
                      .placeholder = "LEVEL",
                      .about = "How it ranks; normal unless given",
                      .choices = kImportanceNames},
                     {"here", Type::flag, "", "File it under the current folder's project"},
                     {.name = "source",
                      .placeholder = "SOURCE",
                      .about = "How it is known",
                      .choices = kProvenanceNames},
                     {.name = "kind",
                      .placeholder = "KIND",
                      .about = "A fact unless given, or there is a trigger",
                      .choices = kKinds},
                     {"trigger", Type::text, "PHRASE", "What calls for a procedure"},
                     kPersonal,
                     kPrivacy,
                     kKeepSecrets,
                     kNoEmbed},
      .outputs = {{"id", kString},
                  {"outcome", kString},
                  {"related", kArray},
                  {"mind", kString},
                  {"masked", kNumber},
                  {"flagged", kNumber}},
      .permission = Permission::write,
      .target = Target::filing,
      .takes_batches = true,
      .handler = run_remember};
}

}  // namespace keepstone
