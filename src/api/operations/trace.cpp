#include "assistant/trace.h"

#include "api/assisting.h"
#include "api/filters.h"
#include "api/item_json.h"
#include "api/table.h"

namespace keepstone {
namespace {

Result<Json> run_trace(Call& call) {
  return look_at_mind(call, [&](Store& store) -> Result<Json> {
    const Trace trace = TRY(read_trace(store, call.scope, call.request.text("id")));
    Json stages = Json::array();
    for (const Noted& stage : trace.stages) {
      stages.push_back({{"id", stage.id().text()},
                        {"stage", stage.body.field(field::kStage)},
                        {"time", format_time(stage.envelope.recorded_at)},
                        {"text", stage.text()},
                        {"items", to_json(ids_in_field(stage.body.field(field::kItems)))}});
    }
    return Json{{"trace", trace.question.id().text()},
                {"question", trace.question.text()},
                {"answer", join(trace.answers | std::views::transform(&Item::text), "\n")},
                {"stages", stages}};
  });
}

}  // namespace

Operation trace_operation() {
  return {
      .name = "trace",
      .summary = "Replay what the assistant did in one turn",
      .details = "Each stage is an event in the log, with the ids of what it looked at or made.",
      .examples = {{"trace 7Q3M9XKD2B", "By the id of the message or of its answer"}},
      .parameters = {{"id", Type::text, "ID", "The turn", Place::argument, true}, kRestricted},
      .outputs = {{"trace", kString},
                  {"question", kString},
                  {"answer", kString},
                  {"stages", kArray}},
      .permission = Permission::owner,
      .handler = run_trace};
}

}  // namespace keepstone
