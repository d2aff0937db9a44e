#include "assistant/continuity.h"

#include "api/assistant_json.h"
#include "api/assisting.h"
#include "api/table.h"

namespace keepstone {
namespace {

constexpr std::array<std::string_view, 2> kContinuityActions = {"record", "check"};
constexpr std::int64_t kUsualProbes = 12;

Json circumstances_json(const Circumstances& each) {
  return {{"model", each.model},
          {"machine", each.machine},
          {"identity", each.identity},
          {"manner", each.manner}};
}

Json attempt_json(const Attempt& attempt) {
  return {{"answer", attempt.answer},
          {"is_recalled", attempt.is_recalled},
          {"is_right", attempt.is_right}};
}

std::string_view change_in(const Probe& probe) {
  if (probe.before.is_recalled && !probe.after.is_recalled) return "not recalled";
  if (probe.before.is_right != probe.after.is_right)
    return probe.after.is_right ? "gained" : "lost";
  return probe.before.answer == probe.after.answer ? "same" : "reworded";
}

Result<Json> run_continuity(Call& call) {
  const std::string action = call.request.text("action");
  if (action == "check" && call.request.has("count"))
    return fail(Errc::usage, "--count goes with `continuity record`.");
  Mind& mind = *TRY(call.session.existing_mind(call.task));
  const Assistant assistant = assistant_for(call, mind);
  const ChatLease model = TRY(lease_chat_model(call, mind));
  const Continuity done = TRY(
      action == "check" ? check_continuity(assistant, *model)
                        : record_continuity(assistant, *model,
                                            call.request.integer("count").value_or(kUsualProbes)));
  Json questions = Json::array();
  for (const Probe& probe : done.probes) {
    questions.push_back({{"question", probe.question},
                         {"expected", probe.expected},
                         {"source", id_or_null(probe.source)},
                         {"before", attempt_json(probe.before)},
                         {"after", attempt_json(probe.after)},
                         {"change", change_in(probe)}});
  }
  return Json{
      {"action", action},
      {"recorded_at", format_time(done.recorded_at)},
      {"before", circumstances_json(done.before)},
      {"after", circumstances_json(done.after)},
      {"right_before", std::ranges::count_if(
                           done.probes, [](const Probe& probe) { return probe.before.is_right; })},
      {"right_after",
       std::ranges::count_if(done.probes, [](const Probe& probe) { return probe.after.is_right; })},
      {"questions", questions}};
}

}  // namespace

Operation continuity_operation() {
  return {
      .name = "continuity",
      .summary = "Test the assistant before and after a change of model or machine",
      .details =
          "`record` asks questions drawn from the mind, and stores the answers in it. `check` asks "
          "them again, and says what differs. Neither adds to the conversation.",
      .examples = {{"continuity record", "Before the change"}, {"continuity check", "After it"}},
      .parameters = {{.name = "action",
                      .placeholder = "ACTION",
                      .about = "What to do",
                      .place = Place::argument,
                      .is_required = true,
                      .choices = kContinuityActions},
                     {.name = "count",
                      .type = Type::integer,
                      .placeholder = "N",
                      .about = "How many questions; 12 unless given",
                      .least = 1,
                      .most = 500}},
      .outputs = {{"action", kString},
                  {"recorded_at", kString},
                  {"before", kObject},
                  {"after", kObject},
                  {"right_before", kNumber},
                  {"right_after", kNumber},
                  {"questions", kArray}},
      .permission = Permission::owner,
      .handler = run_continuity};
}

}  // namespace keepstone
