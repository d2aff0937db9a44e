#include "facts/remember.h"

#include "api/embedding.h"
#include "api/filters.h"
#include "api/import_request.h"
#include "api/item_json.h"
#include "api/table.h"

namespace keepstone {
namespace {

Result<Json> run(Call& call) {
  const Request& request = call.request;
  Statement statement{
      .text = request.text("text"),
      .from = request.texts("from"),
      .supersedes = request.texts("supersedes"),
      .project = well_formed(request.text("project")),
      .privacy = request.choice<Privacy>("privacy", kPrivacyNames).value_or(Privacy::private_),
      .importance =
          request.choice<Importance>("importance", kImportanceNames).value_or(Importance::normal),
      .keep_secrets = request.flag("keep_secrets")};
  if (const auto at = TRY(request.time("at", call.session.effects().now())))
    statement.at = at->first;
  TRY(check_statement(statement));

  Mind& mind = *TRY(call.session.mind_or_new(call.task));
  const Remembered remembered = TRY(remember(mind, statement, call.task));
  notice_door(remembered.door, call.task);
  // The fact is stored, so nothing that happens now may make the reply a failure.
  if (remembered.outcome != Outcome::duplicate) {
    const auto embedded = embed_after_write(call, mind, remembered.first_passage);
    if (!embedded) call.task.notice(embedded.error().message);
  }
  return Json{{"id", remembered.id.text()},
              {"outcome", kOutcomeNames[std::to_underlying(remembered.outcome)]},
              {"related", to_json(remembered.related)},
              {"masked", remembered.door.masked},
              {"flagged", remembered.door.flagged}};
}

}  // namespace

Operation remember_operation() {
  return {
      .name = "remember",
      .summary = "Store a fact",
      .details =
          "A fact is one sentence that stands alone. It is on the disk before the reply comes.",
      .examples = {{"remember \"I am allergic to walnuts.\"", ""},
                   {"remember \"I live in Porto.\" --at 2025-06-01 --supersedes 7Q3M9XKD2B",
                    "Replace a fact; the old one stays in its history"}},
      .parameters = {{"text", Type::text, "TEXT", "The fact", Place::sentence, true},
                     {"at", Type::text, "TIME", "When it became true; now unless given"},
                     {"from", Type::texts, "ID", "An item that it rests on, and is forgotten with"},
                     {"supersedes", Type::texts, "ID", "A fact that it replaces"},
                     {"project", Type::text, "NAME", "File it under this project"},
                     {.name = "importance",
                      .placeholder = "LEVEL",
                      .about = "How it ranks; normal unless given",
                      .choices = kImportanceNames},
                     kPrivacy,
                     kKeepSecrets,
                     kNoEmbed},
      .outputs = {{"id", kString},
                  {"outcome", kString},
                  {"related", kArray},
                  {"masked", kNumber},
                  {"flagged", kNumber}},
      .permission = Permission::write,
      .takes_batches = true,
      .handler = run};
}

}  // namespace keepstone
