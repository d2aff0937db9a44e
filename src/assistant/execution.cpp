#include "assistant/execution.h"

#include "assistant/tools.h"
#include "assistant/trace.h"
#include "assistant/wording.h"
#include "base/unseen.h"
#include "memory/door.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostShownOutput = 1500;

Account no_action() {
  return {fmt("No action: I have no tool that does that, so I did nothing. {}", kAbilities)};
}

std::string deed_named(const ToolCall& call) {
  switch (call.tool) {
    case ToolName::remember: return "store that";
    case ToolName::remind: return "set that reminder";
    case ToolName::read_file: return fmt("read {}", call.argument);
    case ToolName::git_log: return "read the git log";
    case ToolName::report: return "write that report";
    case ToolName::notify: return "show that notification";
    case ToolName::command: break;
  }
  return "run that command";
}

Result<GoalTree> current_plan(const Assistant& assistant, std::string_view typed) {
  const Transaction snapshot = TRY(assistant.mind.read());
  return read_plan(assistant.store(), typed);
}

class PlanRunner {
 public:
  /// `plan` is the state that the order was checked against. Were it read again, a yes or a no
  /// could land on a goal that another process has reached since.
  PlanRunner(const Assistant& assistant, const GoalTree& plan)
      : assistant_(assistant), id_(plan.root.id), plan_(plan) {}

  /// `approved` is the goal that the owner has just said yes to.
  Result<std::vector<Account>> run(const std::optional<Id>& approved) && {
    TRY(read_request());
    if (plan_.leaves().empty()) accounts_.push_back(no_action());
    for (const Goal* goal : plan_.leaves()) {
      if (goal->state == GoalState::achieved) continue;
      if (!goal->call) accounts_.push_back(no_action());
      if (!goal->call || !is_unfinished(goal->state)) break;
      const auto step = [&] { return attempt(*goal, *goal->call, goal->id == approved); };
      if (!TRY(holding(*goal, step))) break;
    }
    TRY(close_if_ended());
    return std::move(accounts_);
  }

  /// Ends it at the first goal that is unfinished.
  Result<std::vector<Account>> stop(GoalState state) && {
    TRY(read_request());
    const std::vector<const Goal*> leaves = plan_.leaves();
    const auto first =
        std::ranges::find_if(leaves, [](const Goal* goal) { return is_unfinished(goal->state); });
    if (first == leaves.end()) return fail(Errc::not_found, "That plan has ended already.");
    const bool had_started = (*first)->state == GoalState::started;
    const StageNote note{Stage::permission, fmt("The owner {} it.", name_of(state))};
    TRY(holding(**first, [&] { return advance(**first, state, "", note); }));
    accounts_.push_back(
        {had_started
             ? "I cancelled the plan. One step had started, and nothing shows how far it got."
             : fmt("You {} it, so I did not {}.", name_of(state),
                   deed_named((*first)->call.value_or(ToolCall{})))});
    TRY(close_if_ended());
    return std::move(accounts_);
  }

 private:
  /// A lock ends with its process, which tells a step that runs from one that a crash cut off.
  template <class Work>
  std::invoke_result_t<Work> holding(const Goal& goal, const Work& work) {
    const Path file = assistant_.home() / "assistant" / (goal.id.text() + ".running");
    TRY(create_private_folder(file.parent_path()));
    const FileLock held = TRY(FileLock::acquire_if_free(file).transform_error([&](Error cause) {
      if (cause.code == Errc::busy)
        cause.message = fmt("That step is running now. `keepstone plan show {}` tells how it ends.",
                            id_.brief());
      return cause;
    }));
    auto outcome = work();
    std::ignore = remove_file(file);
    return outcome;
  }

  Result<void> read_request() {
    const Transaction snapshot = TRY(assistant_.mind.read());
    request_ = TRY(Items(assistant_.store(), Scope::everything()).get(plan_.trace.text()));
    return {};
  }

  /// Fails if another process has moved the goal since it was read, so one yes runs it once.
  Result<void> advance(const Goal& goal, GoalState state, const std::string& reason,
                       const StageNote& note) {
    return write_steadily(assistant_, [&](Recorder& recorder) -> Result<void> {
      const GoalTree now = TRY(read_plan(assistant_.store(), id_.text()));
      if (std::ranges::none_of(now.leaves(), [&](const Goal* each) {
            return each->id == goal.id && each->state == goal.state;
          }))
        return fail(Errc::busy, "That plan has moved on meanwhile. See `keepstone plan show {}`.",
                    id_.brief());
      TRY(record_progress(recorder, goal, state, reason));
      return record_stage(assistant_.store(), recorder, plan_.trace,
                          {note.stage, note.text, {goal.id}});
    });
  }

  /// Whether the plan goes on.
  Result<bool> attempt(const Goal& goal, const ToolCall& call, bool is_approved) {
    const Permit permit = TRY(seek_permit(assistant_, call));
    // A yes covers what the owner was shown, and not folders that were granted since.
    const bool may_run =
        permit.leave == Leave::free ||
        (permit.leave == Leave::needs_yes && is_approved && permit.reason == goal.reason);
    const StageNote note{
        Stage::permission,
        fmt("{}: {}.", name_of(call.tool),
            may_run && is_approved ? "approved by the owner"
                                   : kLeaveNames[std::to_underlying(permit.leave)])};
    if (may_run) {
      TRY(advance(goal, GoalState::started, "", note));
      return act(goal, call, permit);
    }
    const bool is_refused = permit.leave == Leave::refused;
    TRY(advance(goal, is_refused ? GoalState::refused : GoalState::waiting, permit.reason, note));
    accounts_.push_back(
        {is_refused ? fmt("I did not {}. {}", deed_named(call), permit.reason)
                    : fmt("This command has not run. It needs your yes:\n```\n{}\n```\n{} "
                          "`keepstone plan approve {}` runs it.",
                          with_unseen_numbered(call.argument), permit.reason, goal.id.brief())});
    return false;
  }

  Result<bool> act(const Goal& goal, const ToolCall& call, const Permit& permit) {
    const Result<Deed> deed = use_tool(assistant_, call, permit, request_);
    if (!deed) {
      const Goal started{.id = goal.id, .state = GoalState::started};
      TRY(advance(started, GoalState::failed, deed.error().message,
                  {Stage::act, fmt("{}: failed.", name_of(call.tool))}));
      accounts_.push_back(
          {fmt("I could not {}. {}",
               call.tool == ToolName::command ? "finish that command" : deed_named(call),
               deed.error().message)});
      return false;
    }
    Task steady;
    const SigningKey key = TRY(assistant_.mind.signing_key(steady));
    Id evidence;
    TRY(write_steadily(assistant_, [&](Recorder& recorder) -> Result<void> {
      evidence = TRY(record_deed(recorder, goal, call, *deed, key));
      return {};
    }));
    const Transaction snapshot = TRY(assistant_.mind.read());
    accounts_.push_back({deed->account,
                         TRY(item_with_id(assistant_.store(), Scope::everything(), evidence)),
                         call.tool});
    return deed->has_worked;
  }

  Result<Id> record_deed(Recorder& recorder, const Goal& goal, const ToolCall& call,
                         const Deed& deed, const SigningKey& key) {
    std::vector<Id> sources = deed.rests_on;
    sources.insert(sources.end(), {plan_.trace, goal.id});
    if (!TRY(are_all_kept(assistant_.store(), sources)))
      return fail(
          Errc::erased,
          "Something that the step used was forgotten while it ran, so its result was not kept.");
    Draft draft = draft_noting(name_of(Kind::tool),
                               deed.output.empty() ? std::string(kNoOutput) : deed.output, sources);
    draft.body.occurred_at = assistant_.now();
    draft.body.privacy = TRY(strictest_class(assistant_.store(), sources, Privacy::private_));
    draft.body.set(field::kSource, std::string(kEchoSource));
    draft.body.set(field::kTitle,
                   fmt("{} {}", name_of(call.tool), clipped(call.argument, kMostShownOutput)));
    std::ignore = scan_at_the_door(draft.body, false);
    const Envelope evidence = TRY(recorder.record(std::move(draft))).envelope;
    if (deed.commitment) TRY(record_bond(recorder, *deed.commitment, {&plan_.trace, 1}));
    const Attestation attestation{evidence, key};
    const GoalState state = deed.has_worked ? GoalState::achieved : GoalState::failed;
    TRY(record_progress(recorder, goal, state, deed.has_worked ? "" : deed.account, &attestation));
    TRY(record_stage(assistant_.store(), recorder, plan_.trace,
                     {Stage::act,
                      fmt("{}: {}, with signed evidence.", name_of(call.tool), name_of(state)),
                      {evidence.id}}));
    return evidence.id;
  }

  Result<void> close_if_ended() {
    const GoalTree now = TRY(current_plan(assistant_, id_.text()));
    if (is_unfinished(now.root.state)) return {};
    return write_steadily(assistant_, [&](Recorder& recorder) -> Result<void> {
      if (!TRY(is_still_open(assistant_.store(), id_))) return {};
      std::int64_t left = 0;
      for (const Goal* goal : now.leaves()) {
        if (!is_unfinished(goal->state)) continue;
        TRY(record_progress(recorder, *goal, GoalState::cancelled,
                            "An earlier step was not done."));
        ++left;
      }
      if (left > 0) accounts_.push_back({fmt("I left {} undone.", counted(left, "later step"))});
      return close_noted(recorder, id_, name_of(now.root.state));
    });
  }

  const Assistant& assistant_;
  Id id_;
  const GoalTree& plan_;
  Item request_;
  std::vector<Account> accounts_;
};

Result<std::vector<Account>> follow_order(const Assistant& assistant, PlanOrder order,
                                          const GoalTree& plan, std::string_view typed) {
  if (!is_unfinished(plan.root.state))
    return fail(Errc::not_found, "That plan has ended already, as {}.", name_of(plan.root.state));
  PlanRunner runner(assistant, plan);
  if (order == PlanOrder::resume) return std::move(runner).run({});
  if (order == PlanOrder::cancel) return std::move(runner).stop(GoalState::cancelled);
  for (const Goal* goal : plan.leaves()) {
    if (goal->state != GoalState::waiting) continue;
    if (!goal->id.text().ends_with(id_suffix(typed).value_or("?")))
      return fail(Errc::usage, "Name the goal that waits, which is {}.", goal->id.brief());
    return order == PlanOrder::approve ? std::move(runner).run(goal->id)
                                       : std::move(runner).stop(GoalState::declined);
  }
  return fail(Errc::not_found,
              "Nothing in that plan waits for a yes. `keepstone plan resume {}` goes on with it.",
              plan.root.id.brief());
}

}  // namespace

std::string Account::in_words(bool with_output) const {
  if (!evidence) return text;
  std::string words = fmt("{} [{}]", text, evidence->id().brief());
  const bool has_output = tool == ToolName::read_file || tool == ToolName::git_log ||
                          tool == ToolName::command || tool == ToolName::report;
  if (evidence->row.is_flagged)
    return words +
           "\nIts text tries to give orders to an AI, so I left it out here and gave it to no "
           "model.";
  if (!with_output || !has_output) return words;
  const std::string_view output = evidence->text();
  const std::string_view shown =
      output.substr(0, character_start(output, std::min(output.size(), kMostShownOutput)));
  std::string fence = "```";
  while (shown.contains(fence)) fence += '`';
  return fmt("{}\n{}\n{}{}\n{}", words, fence, trim(shown), shown.size() < output.size() ? "…" : "",
             fence);
}

Result<std::vector<Account>> carry_out(const Assistant& assistant, const Id& plan) {
  const GoalTree tree = TRY(current_plan(assistant, plan.text()));
  return PlanRunner(assistant, tree).run({});
}

Result<PlanUpdate> direct_plan(const Assistant& assistant, PlanOrder order,
                               std::string_view typed) {
  const GoalTree plan = TRY(current_plan(assistant, typed));
  std::vector<std::string> lines;
  std::vector<Id> evidence;
  for (const Account& account : TRY(follow_order(assistant, order, plan, typed))) {
    lines.push_back(account.in_words(true));
    if (account.evidence) evidence.push_back(account.evidence->id());
  }
  const std::string text = join(lines, "\n");
  TRY(write_steadily(assistant, [&](Recorder& recorder) -> Result<void> {
    const auto request = TRY(item_with_id(assistant.store(), Scope::everything(), plan.trace));
    if (!request || !TRY(are_all_kept(assistant.store(), evidence))) return {};
    Draft draft = assistants_turn(text, plan.trace, evidence, evidence, assistant.now());
    draft.body.privacy = std::min(request->body.privacy, Privacy::private_);
    TRY(recorder.record(std::move(draft)));
    return {};
  }));
  return PlanUpdate{TRY(current_plan(assistant, typed)), text};
}

}  // namespace keepstone
