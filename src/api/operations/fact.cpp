#include "api/embedding.h"
#include "api/filters.h"
#include "api/import_request.h"
#include "api/item_json.h"
#include "api/table.h"
#include "facts/history.h"
#include "facts/revision.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 4> kFactActions = {"history", "confirm", "correct",
                                                          "restore"};

Result<Remembered> rule(Call& call, Mind& mind, std::string_view action) {
  const Request& request = call.request;
  const std::string id = request.text("id");
  if (action == "correct") return correct_fact(mind, id, request.text("text"), call.task);
  if (action == "restore") return restore_fact(mind, id, call.task, request.flag("keep_both"));
  return confirm_fact(mind, id, call.task,
                      request.choice<Importance>("importance", kImportanceNames));
}

Result<Json> run_fact(Call& call) {
  const Request& request = call.request;
  const std::string action = request.text("action");
  if ((action == "correct") != request.has("text") ||
      (request.flag("keep_both") && action != "restore") ||
      (request.has("importance") && action != "confirm")) {
    return fail(Errc::usage,
                "Use `fact history ID`, `fact confirm ID [--importance LEVEL]`, `fact correct ID "
                "TEXT` or `fact restore ID [--keep-both]`.");
  }
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  std::string id = request.text("id");
  Json related = Json::array();
  if (action != "history") {
    const Remembered ruled = TRY(rule(call, mind, action));
    notice_door(ruled.door, call.task);
    embed_or_notice(call, mind, ruled.passages);
    id = ruled.id.text();
    related = to_json(ruled.related);
  }
  const Transaction snapshot = TRY(mind.read());
  const Item fact =
      TRY(Items(mind.store(), action == "history" ? call.scope : Scope::everything()).get(id));
  if (!is_knowledge(fact.row.kind)) {
    return fail(Errc::invalid_input,
                "{} is a {}, not a fact. `keepstone list --kind fact` shows those.",
                fact.id().brief(), name_of(fact.row.kind));
  }
  const Json history = to_json(TRY(history_of(mind.store(), call.scope, fact, call.task)));
  return Json{
      {"action", action}, {"id", fact.id().text()}, {"related", related}, {"history", history}};
}

}  // namespace

Operation fact_operation() {
  return {
      .name = "fact",
      .summary = "Confirm, correct or restore a fact, or see its history",
      .details =
          "Confirming settles a contest in the fact's favour, and only you can then replace it. A "
          "correction says that the old words "
          "were never right; for something that has changed, use `remember`. Nothing is lost: "
          "every version stays in the history.",
      .examples = {{"fact history 7Q3M9XKD2B", ""},
                   {"fact correct 7Q3M9XKD2B My sister is called Anna.", ""},
                   {"fact confirm 7Q3M9XKD2B --importance critical",
                    "Vouch for it, and never let it fade"},
                   {"fact restore 7Q3M9XKD2B --keep-both",
                    "It was replaced by mistake: both are true"}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do",
                      .place = Place::argument,
                      .is_required = true,
                      .choices = kFactActions},
                     {"id", Type::text, "ID", "The fact", Place::argument, true},
                     {"text", Type::text, "TEXT", "The right words", Place::sentence},
                     {.name = "importance",
                      .placeholder = "LEVEL",
                      .about = "How it ranks from now on",
                      .choices = kImportanceNames},
                     {"keep_both", Type::flag, "", "Leave what replaced it standing too"},
                     kRestricted},
      .outputs = {{"action", kString}, {"id", kString}, {"related", kArray}, {"history", kArray}},
      .permission = Permission::owner,
      .handler = run_fact};
}

}  // namespace keepstone
