#include "api/assistant_json.h"
#include "api/assisting.h"
#include "api/filters.h"
#include "api/table.h"
#include "assistant/execution.h"

namespace keepstone {
namespace {

/// The first four are those of `PlanOrder`.
constexpr std::array<std::string_view, 6> kPlanActions = {"approve", "decline", "resume",
                                                          "cancel",  "list",    "show"};
constexpr std::size_t kMostListedPlans = 200;

Result<Json> plans_reply(Store& store, Scope scope, std::span<const GoalTree> plans,
                         const std::string& text) {
  Json listed = Json::array();
  for (const GoalTree& plan : plans.last(std::min(plans.size(), kMostListedPlans)))
    listed.push_back(TRY(plan_json(store, scope, plan)));
  return Json{{"plans", listed}, {"text", text}};
}

Result<Json> run_plan(Call& call) {
  const std::string action = call.request.has("action") ? call.request.text("action") : "list";
  const std::string id = call.request.text("id");
  if ((action == "list") != id.empty())
    return fail(Errc::usage, "Use `plan {}{}`.", action, action == "list" ? "" : " ID");
  const Result<Json> shown = look_at_mind(call, [&](Store& store) -> Result<Json> {
    if (id.empty())
      return plans_reply(store, call.scope,
                         TRY(read_plans(store, call.scope, call.request.flag("all"))), "");
    const GoalTree plan = TRY(read_plan(store, id));
    // A plan is as private as the words that asked for it.
    TRY(Items(store, call.scope).get(plan.trace.text()));
    return plans_reply(store, call.scope, {&plan, 1}, "");
  });
  if (!shown || action == "list" || action == "show") return shown;
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  return change_with_assistant(call, mind, [&]() -> Result<Json> {
    const PlanOrder order =
        call.request.choice<PlanOrder>("action", kPlanActions).value_or(PlanOrder::resume);
    const PlanUpdate update = TRY(direct_plan(assistant_for(call, mind), order, id));
    const Transaction snapshot = TRY(mind.read());
    return plans_reply(mind.store(), call.scope, {&update.plan, 1}, update.text);
  });
}

}  // namespace

Operation plan_operation() {
  return {.name = "plan",
          .summary = "See the assistant's plans, and approve its commands",
          .details =
              "A plan is a tree of goals, and one is achieved only with signed evidence. `approve` "
              "and `decline` take the goal that waits; `resume` goes on after a crash.",
          .examples = {{"plan", "Those that are unfinished"},
                       {"plan approve 7Q3M9XKD2B", "Run its command, in the sandbox"}},
          .parameters = {{.name = "action",
                          .placeholder = "ACTION",
                          .about = "What to do; list unless given",
                          .place = Place::argument,
                          .choices = kPlanActions},
                         {"id", Type::text, "ID", "The plan, or a goal of it", Place::argument},
                         {"all", Type::flag, "", "List the newest 200, finished or not"},
                         kRestricted},
          .outputs = {{"plans", kArray}, {"text", kString}},
          .permission = Permission::owner,
          .handler = run_plan};
}

}  // namespace keepstone
