#include "assistant/plans.h"

namespace keepstone {
namespace {

constexpr std::string_view kToolField = "tool";
constexpr std::string_view kNetworkField = "network";
constexpr std::string_view kEvidenceField = "evidence";
constexpr std::string_view kSignatureField = "signature";
/// An argument is text that somebody wrote, so it has a field that `forget --matching` searches.
constexpr std::string_view kArgumentField = field::kLocator;

std::string words_to_attest(const Goal& goal, GoalState state, const Envelope& evidence) {
  const ToolCall call = goal.call.value_or(ToolCall{});
  return fmt("assistant step\n{}\n{}\n{}\n{}\n{}\n", goal.id.text(), name_of(call.tool),
             to_hex(bytes_of(sha256({call.argument}))), name_of(state),
             to_hex(bytes_of(evidence.commitment)));
}

// NOLINTNEXTLINE(misc-no-recursion): a plan has three levels.
Result<void> record_subgoals(Recorder& recorder, const Goal& parent, const Id& parents_id) {
  for (const Goal& goal : parent.goals) {
    Draft draft = draft_noting(kGoalEvent, goal.text, {&parents_id, 1});
    if (goal.call) {
      draft.body.set(kToolField, std::string(name_of(goal.call->tool)));
      draft.body.set(kArgumentField, well_formed(goal.call->argument));
      if (goal.call->wants_network) draft.body.set(kNetworkField, "1");
    }
    TRY(record_subgoals(recorder, goal, TRY(recorder.record(std::move(draft))).envelope.id));
  }
  return {};
}

Result<void> read_progress(Store& store, Goal& goal) {
  const std::vector<Noted> steps = TRY(noted_under(store, goal.id, kProgressEvent));
  if (steps.empty()) return {};
  const Noted& last = steps.back();
  const auto* state = std::ranges::find(kGoalStateNames, last.body.field(field::kState));
  goal.state = state == kGoalStateNames.end()
                   ? GoalState::failed
                   : static_cast<GoalState>(state - kGoalStateNames.begin());
  goal.reason = last.text();
  goal.evidence = Id::parse(last.body.field(kEvidenceField));
  const auto signature =
      from_base64(last.body.field(kSignatureField)).and_then(to_fixed<sizeof(Signature)>);
  if (const auto position = goal.evidence ? TRY(store.log.find(*goal.evidence)) : std::nullopt;
      position && signature) {
    goal.is_signed = is_signed_by(
        last.envelope.writer,
        words_to_attest(goal, goal.state, TRY(store.log.read_envelope(*position))), *signature);
  }
  if (goal.state == GoalState::achieved && !goal.is_signed) {
    goal.state = GoalState::failed;
    goal.reason = "No signed evidence shows that it was done.";
  }
  return {};
}

// NOLINTNEXTLINE(misc-no-recursion): a plan has three levels.
Result<Goal> read_goal(Store& store, const Noted& event) {
  Goal goal{.text = std::string(event.text()), .id = event.id(), .state = GoalState::no_action};
  if (const auto tool = tool_named(event.body.field(kToolField))) {
    goal.call = {*tool, std::string(event.body.field(kArgumentField)),
                 !event.body.field(kNetworkField).empty()};
    goal.state = GoalState::pending;
    TRY(read_progress(store, goal));
    return goal;
  }
  for (const Noted& child : TRY(noted_under(store, goal.id, kGoalEvent))) {
    goal.goals.push_back(TRY(read_goal(store, child)));
    if (goal.goals.size() == 1 || goal.state == GoalState::achieved)
      goal.state = goal.goals.back().state;
  }
  return goal;
}

Result<GoalTree> tree_from(Store& store, const Noted& plan) {
  return GoalTree{TRY(read_goal(store, plan)),
                  Id::parse(plan.body.field(field::kTrace)).value_or(Id{}),
                  plan.envelope.recorded_at};
}

// NOLINTNEXTLINE(misc-no-recursion): a plan has three levels.
void collect_leaves(const Goal& goal, std::vector<const Goal*>& leaves) {
  for (const Goal& each : goal.goals) {
    if (each.goals.empty()) leaves.push_back(&each);
    collect_leaves(each, leaves);
  }
}

}  // namespace

std::vector<const Goal*> GoalTree::leaves() const {
  std::vector<const Goal*> all;
  collect_leaves(root, all);
  return all;
}

Result<Id> record_plan(Recorder& recorder, const Goal& root, const Id& trace) {
  Draft draft = draft_noting(kPlanEvent, root.text, {&trace, 1});
  draft.body.set(field::kTrace, trace.text());
  const Id id = TRY(recorder.record(std::move(draft))).envelope.id;
  TRY(record_subgoals(recorder, root, id));
  return id;
}

Result<GoalTree> read_plan(Store& store, std::string_view typed) {
  static constexpr std::array kTypes = {kPlanEvent, kGoalEvent};
  constexpr std::string_view kWanted = "a plan or a goal. `keepstone plan list --all` gives those";
  Noted event = TRY(find_noted(store, typed, kTypes, kWanted));
  while (event.envelope.type == kGoalEvent && !event.envelope.refs.empty())
    event = TRY(find_noted(store, event.envelope.refs.front().target.text(), kTypes, kWanted));
  return tree_from(store, event);
}

Result<std::vector<GoalTree>> read_plans(Store& store, Scope scope, bool with_finished) {
  std::vector<GoalTree> plans;
  for (const Noted& event : TRY((with_finished ? all_noted : open_noted)(store, kPlanEvent))) {
    if (!TRY(is_within(store, scope, event.envelope))) continue;
    GoalTree plan = TRY(tree_from(store, event));
    if (with_finished || is_unfinished(plan.root.state)) plans.push_back(std::move(plan));
  }
  return plans;
}

Result<void> record_progress(Recorder& recorder, const Goal& goal, GoalState state,
                             std::string reason, const Attestation* attestation) {
  Draft draft = draft_noting(kProgressEvent, std::move(reason), {&goal.id, 1});
  draft.body.set(field::kState, std::string(name_of(state)));
  if (attestation != nullptr) {
    draft.body.set(kEvidenceField, attestation->evidence.id.text());
    draft.body.set(kSignatureField, to_base64(bytes_of(attestation->key.sign(
                                        words_to_attest(goal, state, attestation->evidence)))));
  }
  TRY(recorder.record(std::move(draft)));
  return {};
}

}  // namespace keepstone
