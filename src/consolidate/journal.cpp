#include "consolidate/journal.h"

#include <cmath>
#include <ranges>

#include "memory/backlog.h"

namespace keepstone {
namespace {

constexpr std::string_view kReason = "reason";
constexpr std::string_view kReasonsField = "reasons";
constexpr std::string_view kGate = "gate";
constexpr std::string_view kPrompt = "prompt_version";
constexpr std::string_view kOutput = "output_hash";
constexpr std::string_view kCost = "cost";

/// The counts of a step, under their stored names.
auto counts_of(auto& step) {
  return std::array{std::pair("accepted", &step.accepted),
                    std::pair("repeated", &step.repeated),
                    std::pair("rejected", &step.rejected),
                    std::pair("pages", &step.pages),
                    std::pair("input_tokens", &step.spent.input_tokens),
                    std::pair("output_tokens", &step.spent.output_tokens),
                    std::pair("remote_tokens", &step.spent.remote_tokens)};
}

void add_step(const Event& event, RunRecord& run) {
  const Body& body = *event.body;
  run.model = body.field(field::kModel);
  run.gate_model = body.field(kGate);
  run.prompt_version = body.field(kPrompt);
  run.at = event.envelope.recorded_at;
  for (const auto& [name, count] : counts_of(run))
    *count += parse_integer(body.field(name)).value_or(0);
  if (const auto cost = parse_number(body.field(kCost)))
    run.spent.cost = run.spent.cost.value_or(0) + *cost;
  run.output_hash = to_hex(bytes_of(sha256({run.output_hash, body.field(kOutput)})));
  auto reasons = std::views::split(body.field(kReasonsField), '\n') |
                 std::ranges::to<std::vector<std::string>>();
  const std::vector<Id> episodes = event.envelope.targets(RefType::read);
  reasons.resize(episodes.size());
  for (const auto& [episode, reason] : std::views::zip(episodes, reasons))
    run.inputs.push_back({episode, reason});
}

}  // namespace

Result<Id> record_rejection(Recorder& recorder, const Rejection& rejection, std::string_view run) {
  Draft draft{.type = kRejectionEvent,
              .body = {.privacy = rejection.privacy,
                       .interpretation = Interpretation::inferred,
                       .confidence = static_cast<std::uint16_t>(
                           std::lround(rejection.score * Body::kCertain))}};
  draft.body.set(field::kText, rejection.text);
  draft.body.set(kReason, rejection.reason);
  draft.body.set(field::kModel, rejection.model);
  draft.body.set(field::kRun, std::string(run));
  for (const Id& source : rejection.sources) draft.refs.push_back({RefType::derived_from, source});
  return TRY(recorder.record(std::move(draft))).envelope.id;
}

Result<std::vector<Rejection>> read_rejections(Store& store, Scope scope) {
  const Items items(store, scope);
  std::vector<Rejection> rejections;
  for (const Position position : TRY(records_of(store, kRejectionEvent)) | std::views::reverse) {
    const Event event = TRY(store.log.read(position));
    const std::vector<Id> sources = event.envelope.targets(RefType::derived_from);
    bool is_seen = event.body.has_value();
    for (const Id& source : sources)
      is_seen = is_seen && TRY(items.at(TRY(store.log.find(source)).value_or(0)));
    if (!is_seen) continue;
    const Body& body = *event.body;
    rejections.push_back({std::string(body.field(field::kText)), std::string(body.field(kReason)),
                          std::string(body.field(field::kModel)),
                          static_cast<float>(body.confidence) / Body::kCertain, sources,
                          body.privacy, event.envelope.id, std::string(body.field(field::kRun))});
  }
  return rejections;
}

Result<void> record_step(Recorder& recorder, const RunRecord& step) {
  Draft draft{.type = kRunEvent};
  Body& body = draft.body;
  body.set(field::kRun, step.run);
  body.set(field::kModel, step.model);
  body.set(kGate, step.gate_model);
  body.set(kPrompt, step.prompt_version);
  body.set(kOutput, step.output_hash);
  body.set(kReasonsField, join(step.inputs | std::views::transform(&RunInput::why_none), "\n"));
  for (const auto& [name, count] : counts_of(step))
    body.set(name, *count == 0 ? "" : std::to_string(*count));
  if (step.spent.cost) body.set(kCost, fmt("{:.6f}", *step.spent.cost));
  for (const RunInput& input : step.inputs) draft.refs.push_back({RefType::read, input.episode});
  TRY(recorder.record(std::move(draft)));
  return {};
}

Result<std::vector<RunRecord>> read_runs(Store& store) {
  std::map<std::string, RunRecord, std::less<>> runs;
  for (const Position position : TRY(records_of(store, kRunEvent))) {
    const Event event = TRY(store.log.read(position));
    // One with no id only says that moved items had been read.
    if (!event.body || event.body->field(field::kRun).empty()) continue;
    const std::string id(event.body->field(field::kRun));
    add_step(event, runs.try_emplace(id, RunRecord{id}).first->second);
  }
  return runs | std::views::values | std::views::reverse | std::ranges::to<std::vector>();
}

}  // namespace keepstone
