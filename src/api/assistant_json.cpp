#include "api/assistant_json.h"

#include "assistant/conversation.h"

namespace keepstone {
namespace {

constexpr std::size_t kAuthorityBytes = 6;

// NOLINTNEXTLINE(misc-no-recursion): a plan has three levels.
Result<Json> subgoals_json(Store& store, Scope scope, const Goal& parent) {
  Json goals = Json::array();
  for (const Goal& goal : parent.goals) {
    Json evidence;
    if (goal.evidence) {
      const auto item = TRY(item_with_id(store, scope, *goal.evidence));
      evidence = {{"id", goal.evidence->text()},
                  {"output", item ? item->text() : ""},
                  {"is_signed", goal.is_signed}};
    }
    const Json subgoals = TRY(subgoals_json(store, scope, goal));
    goals.push_back({{"id", goal.id.text()},
                     {"text", goal.text},
                     {"state", name_of(goal.state)},
                     {"tool", goal.call ? Json(name_of(goal.call->tool)) : Json()},
                     {"argument", goal.call ? Json(goal.call->argument) : Json()},
                     {"reason", goal.reason.empty() ? Json() : Json(goal.reason)},
                     {"evidence", evidence},
                     {"goals", subgoals}});
  }
  return goals;
}

}  // namespace

Json id_or_null(const std::optional<Id>& id) { return id ? Json(id->text()) : Json(); }

Result<Json> plan_json(Store& store, Scope scope, const GoalTree& plan) {
  const Json goals = TRY(subgoals_json(store, scope, plan.root));
  return Json{{"id", plan.root.id.text()},         {"text", plan.root.text},
              {"state", name_of(plan.root.state)}, {"time", format_time(plan.at)},
              {"trace", plan.trace.text()},        {"goals", goals}};
}

Json persona_json(const Persona& persona) {
  return {{"id", id_or_null(persona.id)},
          {"version", persona.version},
          {"name", persona.name},
          {"voice", persona.voice},
          {"values", persona.values},
          {"boundaries", persona.boundaries},
          {"authority", persona.id ? to_hex(bytes_of(persona.authority).substr(0, kAuthorityBytes))
                                   : "built in"},
          {"time", persona.id ? Json(format_time(persona.at)) : Json()}};
}

Json bonds_json(const std::vector<Bond>& bonds) {
  Json entries = Json::array();
  for (const Bond& bond : bonds) {
    entries.push_back({{"id", bond.id.text()},
                       {"kind", kBondKindNames[std::to_underlying(bond.kind)]},
                       {"text", bond.text},
                       {"time", format_time(bond.at)},
                       {"due", bond.due ? Json(format_time(*bond.due)) : Json()},
                       {"is_open", bond.is_open}});
  }
  return entries;
}

}  // namespace keepstone
