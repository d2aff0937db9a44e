#include "assistant/planner.h"

#include "assistant/boundary.h"
#include "assistant/wording.h"
#include "base/json.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostPlannedSteps = 4;
constexpr std::size_t kLongestGoal = 300;
constexpr std::int64_t kTokensForAPlan = 200;

Prompt planning_prompt(const Errand& errand) {
  Json tools = Json::array();
  for (const ToolName tool : errand.cued) tools.push_back(name_of(tool));
  const Json step = {
      {"type", "object"},
      {"properties",
       {{"tool", {{"type", "string"}, {"enum", tools}}}, {"argument", {{"type", "string"}}}}},
      {"required", {"tool", "argument"}},
      {"additionalProperties", false}};
  const Json schema = {{"type", "object"},
                       {"properties", {{"steps", {{"type", "array"}, {"items", step}}}}},
                       {"required", Json::array({"steps"})},
                       {"additionalProperties", false}};
  return {.instructions =
              "Turn the request into the fewest steps, as JSON. The tool \"command\" takes one "
              "shell command, which runs in the person's project folder. If no command can do it, "
              "give no steps.",
          .examples = {{"Count the lines of main.py",
                        R"({"steps":[{"tool":"command","argument":"wc -l main.py"}]})"},
                       {"Clear my head before the test", R"({"steps":[]})"},
                       {"Make a folder called drafts",
                        R"({"steps":[{"tool":"command","argument":"mkdir drafts"}]})"}},
          .input = errand.text,
          .schema = to_line(schema),
          .most_tokens = kTokensForAPlan,
          .privacy = Privacy::private_,
          .purpose = "plan"};
}

Result<std::vector<ToolCall>> calls_by_model(const Errand& errand, LanguageModel& model,
                                             Task& task) {
  std::vector<ToolCall> calls;
  const Result<Completion> completion = model.complete(planning_prompt(errand), task);
  if (!completion && completion.error().code == Errc::too_large) return calls;
  if (!completion) return std::unexpected(completion.error());
  const Json plan = parse_json(completion->text).value_or(Json());
  if (!plan.contains("steps") || !plan["steps"].is_array()) return calls;
  for (const Json& step : plan["steps"]) {
    const auto tool = tool_named(text_at(step, "tool"));
    const std::string_view argument = trim(text_at(step, "argument"));
    if (tool && std::ranges::contains(errand.cued, *tool) && !argument.empty() &&
        calls.size() < kMostPlannedSteps)
      calls.push_back({*tool, std::string(argument)});
  }
  return calls;
}

Result<std::vector<ToolCall>> git_calls(const Assistant& assistant, bool only_repositories) {
  const std::vector<Path> folders = TRY(granted_folders(assistant.mind.files()));
  std::vector<ToolCall> calls;
  for (const Path& repository : repositories_in(folders))
    calls.push_back({ToolName::git_log, repository.string()});
  // This one will say what is missing.
  if (calls.empty() && !only_repositories)
    calls.push_back({ToolName::git_log, folders.empty() ? "." : folders.front().string()});
  return calls;
}

Goal goal_of(std::string_view text, std::vector<ToolCall> calls) {
  Goal goal{.text = clipped(text, kLongestGoal)};
  if (calls.size() == 1) {
    goal.call = std::move(calls.front());
    return goal;
  }
  for (ToolCall& call : calls)
    goal.goals.push_back({.text = clipped(call.argument, kLongestGoal), .call = std::move(call)});
  return goal;
}

}  // namespace

Result<Goal> plan_errands(const Assistant& assistant, std::string_view request,
                          const std::vector<Errand>& errands, LanguageModel& model) {
  Goal root{.text = clipped(request, kLongestGoal)};
  for (const Errand& errand : errands) {
    std::vector<ToolCall> calls = errand.calls;
    if (!errand.cued.empty()) calls = TRY(calls_by_model(errand, model, assistant.task));
    if (!calls.empty() && calls.front().tool == ToolName::git_log)
      calls = TRY(git_calls(assistant, false));
    if (errands.size() > 1 || !calls.empty())
      root.goals.push_back(goal_of(errand.text, std::move(calls)));
  }
  return root;
}

Result<Goal> plan_look_at_git(const Assistant& assistant) {
  Goal root{.text = "Look for that work in git"};
  for (ToolCall& call : TRY(git_calls(assistant, true)))
    root.goals.push_back(
        {.text = fmt("Read the git log of {}", call.argument), .call = std::move(call)});
  return root;
}

}  // namespace keepstone
