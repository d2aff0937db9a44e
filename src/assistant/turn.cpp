#include "assistant/turn.h"

#include "assistant/execution.h"
#include "assistant/planner.h"
#include "assistant/proposals.h"
#include "assistant/reasoning.h"
#include "assistant/support.h"
#include "assistant/trace.h"
#include "consolidate/model_calls.h"
#include "recall/tokens.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestBondText = 300;

std::string describe_percept(const Percept& percept, bool has_errands) {
  std::string text =
      fmt("Intent: {}. Tone: {}.",
          has_errands ? "request to act" : kIntentNames[std::to_underlying(percept.intent)],
          kFeelingNames[std::to_underlying(percept.feeling)]);
  if (percept.asks_memory) text += " Only memory can answer it.";
  if (percept.refers_back) text += " It refers to the turn before.";
  if (!percept.names.empty())
    text += fmt(" It names {}.", clipped(join(percept.names, ", "), kLongestBondText));
  return text;
}

class Cycle {
 public:
  Cycle(const Assistant& assistant, LanguageModel& model) : assistant_(assistant), model_(model) {}

  Result<TurnTaken> run(const std::string& text, bool thinks) && {
    TRY(open(text));
    const Result<void> done = respond(thinks);
    const bool is_stopped = assistant_.task.cancelled();
    taken_.spoken.is_stopped = is_stopped;
    if (!done && !is_stopped)
      notes_.push_back({Stage::answer, fmt("It failed, as {}.", name_of(done.error().code))});
    // What tools have done must be told, even if the model then fails.
    const bool has_answer = done || is_stopped || !told_.empty();
    TRY(close(has_answer));
    if (!has_answer)
      return std::unexpected(
          Error{done.error().code, done.error().message + " Your message is stored."});
    if (!done && !is_stopped) assistant_.task.notice(done.error().message);
    add_reminders();
    return std::move(taken_);
  }

 private:
  /// Last, so that none is used up by a turn whose reply is an error.
  void add_reminders() {
    Task steady;
    Result<std::vector<Bond>> due = deliver_reminders(assistant_.mind, steady);
    if (due) {
      taken_.reminders = *std::move(due);
    } else {
      assistant_.task.notice(due.error().message);
    }
  }

  /// Perceives, gathers, and stores the owner's words.
  Result<void> open(const std::string& typed) {
    Draft draft = owners_turn(typed, false, assistant_.now());
    const std::string text(draft.body.field(field::kText));
    percept_ = perceive(text);
    // A pasted attack is not the owner's wish.
    const bool is_heeded = draft.body.field(field::kFlag).empty();
    if (is_heeded) errands_ = errands_in(TRY(without_its_name(text)));
    const std::optional<PersonaChange> change = is_heeded ? change_asked_in(text) : std::nullopt;
    wants_words_ = errands_.empty() ? !change && !percept_.asks_for_abilities
                                    : std::ranges::any_of(errands_, &Errand::wants_comment);
    if (percept_.is_echo || change || !errands_.empty())
      draft.body.set(field::kSource, std::string(kEchoSource));
    notes_.push_back({Stage::perceive, describe_percept(percept_, !errands_.empty())});
    briefing_.question = text;
    if (wants_words_) briefing_ = TRY(gather_briefing(assistant_, text, percept_, true));
    const std::vector<Id> recalled = briefing_.recalled();
    notes_.push_back({Stage::gather,
                      fmt("{} from memory, and {}.", counted(std::ssize(recalled), "item"),
                          counted(std::ssize(briefing_.history), "recent turn")),
                      recalled});
    return write([&](Recorder& recorder) -> Result<void> {
      const bool is_first = TRY(recent_turns(assistant_.store(), Scope::everything(), 1)).empty();
      taken_.trace = TRY(recorder.record(std::move(draft))).envelope.id;
      if (change) proposal_ = TRY(record_proposal(recorder, *change, taken_.trace));
      if (is_first)
        TRY(record_bond(recorder, {.kind = BondKind::milestone, .text = "Our first conversation."},
                        {&taken_.trace, 1}));
      if (corrects())
        TRY(record_bond(recorder,
                        {.kind = BondKind::correction, .text = clipped(text, kLongestBondText)},
                        {&taken_.trace, 1}));
      return {};
    });
  }

  /// "Ada, remind me" as "remind me".
  Result<std::string_view> without_its_name(std::string_view text) {
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos) return text;
    const Transaction snapshot = TRY(assistant_.mind.read());
    const std::string name = fold_case(TRY(persona_lineage(assistant_.store())).back().name);
    return fold_case(without_courtesies(text.substr(0, comma))) == name ? text.substr(comma + 1)
                                                                        : text;
  }

  [[nodiscard]] bool corrects() const {
    return percept_.intent == Intent::correction && !briefing_.history.empty();
  }

  Result<void> respond(bool thinks) {
    TRY(reason(thinks));
    TRY(plan_and_act());
    if (percept_.asks_for_abilities) tell(kAbilities);
    if (proposal_) {
      tell(
          fmt("That would change who I am, so it waits in review. `keepstone assistant accept {}` "
              "makes it so.",
              proposal_->brief()));
    }
    if (const std::string_view way = way_to_ask_for(briefing_.question, errands_); !way.empty())
      tell(fmt("{}{}", told_.empty() ? "" : "\n", way));
    if (!wants_words_) {
      notes_.push_back({Stage::answer, "Written by code, from what happened."});
      return {};
    }
    add_windows();
    bool has_begun = told_.empty();
    Spoken spoken = TRY(timed([&] {
      return speak(assistant_, model_, briefing_, percept_, !told_.empty(),
                   [&](std::string_view piece) {
                     if (!std::exchange(has_begun, true)) tell("\n");
                     tell(piece);
                   });
    }));
    taken_.model_ms -= spoken.checking_ms;
    rests_on_.append_range(items_behind(spoken.text, briefing_));
    spoken.cited.insert_range(spoken.cited.begin(), taken_.spoken.cited);
    notes_.push_back({Stage::answer,
                      fmt("{}{}By {}, with {}, {} and {} left out.",
                          spoken.is_unknown ? "No answer had a ground. " : "",
                          spoken.is_stopped ? "It was stopped. " : "", model_.name(),
                          counted(std::ssize(spoken.cited), "citation"),
                          counted(std::ssize(spoken.unverified), "unverified claim"),
                          counted(spoken.left_out, "false claim")),
                      spoken.cited});
    taken_.spoken = std::move(spoken);
    return {};
  }

  /// After the tools have run, so that no title can bear on one, or get into the trace.
  void add_windows() {
    if (!percept_.is_about_the_screen || !assistant_.look_at_windows) return;
    std::string windows = assistant_.look_at_windows();
    if (windows.empty() || count_tokens(windows) > briefing_.room) return;
    briefing_.grounds.push_back({.id = taken_.trace,
                                 .said = {.text = windows},
                                 .stems = content_stems(windows),
                                 .is_citable = false});
    briefing_.windows = std::move(windows);
  }

  Result<void> reason(bool thinks) {
    const std::vector<Id> recalled = briefing_.recalled();
    if (recalled.empty() || !(thinks || percept_.asks_why)) {
      notes_.push_back({Stage::reason, recalled.empty()
                                           ? "There is no evidence to weigh."
                                           : "The evidence is given to the model as it is."});
      return {};
    }
    StageNote note{.stage = Stage::reason};
    for (const Hypothesis& each :
         TRY(timed([&] { return form_hypotheses(assistant_, briefing_, model_); }))) {
      note.text += fmt("{}: {} [{}]\n", kVerdictNames[std::to_underlying(each.verdict)], each.claim,
                       join(each.evidence | std::views::transform(&Id::brief), "] ["));
      note.items.append_range(each.evidence);
      if (each.verdict == Verdict::supported)
        briefing_.context += fmt("Checked against memory: {}\n", each.claim);
    }
    note.text =
        note.text.empty() ? "The model gave no hypothesis that fits the schema." : trim(note.text);
    note.rests_on = recalled;
    notes_.push_back(std::move(note));
    return {};
  }

  Result<void> plan_and_act() {
    const bool looks_at_git = errands_.empty() && percept_.intent == Intent::question &&
                              asks_about_work(briefing_.question);
    Goal root;
    if (looks_at_git) root = TRY(plan_look_at_git(assistant_));
    if (!errands_.empty())
      root = TRY(
          timed([&] { return plan_errands(assistant_, briefing_.question, errands_, model_); }));
    if (errands_.empty() && root.goals.empty()) {
      notes_.push_back({Stage::plan, "No action: none was asked for."});
      note_no_tool();
      return {};
    }
    Id plan;
    TRY(write([&](Recorder& recorder) -> Result<void> {
      if (!TRY(are_all_kept(assistant_.store(), {&taken_.trace, 1})))
        return fail(Errc::erased, "That request was forgotten meanwhile, so nothing was done.");
      plan = TRY(record_plan(recorder, root, taken_.trace));
      notes_.push_back({Stage::plan,
                        root.goals.empty()
                            ? "No action: no tool does that."
                            : fmt("A plan of {}.", counted(std::ssize(root.goals), "goal")),
                        {plan}});
      return {};
    }));
    if (root.goals.empty()) note_no_tool();
    const std::vector<Account> accounts = TRY(carry_out(assistant_, plan));
    // "List the planets' moons" needed no tool, and "did I finish the race?" is not about git.
    const bool is_for_words = root.goals.empty() && wants_words_;
    const bool is_a_guess = looks_at_git && !speaks_of_software(briefing_.question);
    for (const Account& account : accounts) {
      const bool has_found = account.evidence && account.evidence->text() != kNoOutput;
      if (!is_for_words && (has_found || !is_a_guess)) report(account);
    }
    // With nothing read, a model could only make up what the file says.
    if (!looks_at_git && !is_for_words &&
        std::ranges::none_of(briefing_.grounds, [&](const Ground& ground) {
          return std::ranges::contains(rests_on_, ground.id);
        }))
      wants_words_ = false;
    const Transaction snapshot = TRY(assistant_.mind.read());
    taken_.plan = TRY(read_plan(assistant_.store(), plan.text()));
    return {};
  }

  void note_no_tool() {
    notes_.push_back({Stage::permission, "None was needed."});
    notes_.push_back({Stage::act, "Nothing was done."});
  }

  void report(const Account& account) {
    const bool informs =
        wants_words_ && (account.tool == ToolName::read_file || account.tool == ToolName::git_log);
    tell(fmt("{}{}", told_.empty() ? "" : "\n", account.in_words(!informs)));
    if (!account.evidence) return;
    taken_.spoken.cited.push_back(account.evidence->id());
    rests_on_.push_back(account.evidence->id());
    if (informs && briefing_.add_evidence(*account.evidence, assistant_.judges))
      tell(" Only a part of it fits in the model's prompt.");
  }

  void tell(std::string_view piece) {
    told_ += piece;
    if (assistant_.task.on_text) assistant_.task.on_text(piece);
  }

  Result<void> close(bool has_answer) {
    Spoken& spoken = taken_.spoken;
    spoken.text = told_;
    std::vector<Id> given = {taken_.trace};
    for (const auto* grounds : {&briefing_.grounds, &briefing_.behind_history})
      given.append_range(*grounds | std::views::transform(&Ground::id));
    for (const auto& ids :
         {spoken.cited, spoken.is_unknown ? std::vector<Id>() : briefing_.recalled()})
      std::ranges::copy_if(ids, std::back_inserter(taken_.sources), [&](const Id& id) {
        return !std::ranges::contains(taken_.sources, id);
      });
    rests_on_.append_range(spoken.cited);
    rests_on_.push_back(taken_.trace);
    return write([&](Recorder& recorder) -> Result<void> {
      TRY(record_chat_calls(assistant_.store(), recorder, model_.take_calls(), given));
      if (has_answer) TRY(record_answer(recorder));
      notes_.push_back(
          {Stage::record,
           taken_.answer ? "The turn and its answer are stored."
                         : "The turn is stored, with no answer.",
           taken_.answer ? std::vector{taken_.trace, *taken_.answer} : std::vector{taken_.trace}});
      return {};
    });
  }

  Result<void> record_answer(Recorder& recorder) {
    Store& store = assistant_.store();
    if (!TRY(are_all_kept(store, rests_on_))) {
      assistant_.task.notice(
          "Something that this answer rests on was forgotten meanwhile, so the answer is not "
          "stored.");
      return {};
    }
    Draft draft = assistants_turn(told_.empty() ? "…" : told_, taken_.trace, taken_.sources,
                                  rests_on_, assistant_.now());
    const Spoken& spoken = taken_.spoken;
    if (wants_words_) draft.body.set(field::kModel, model_.name());
    if (spoken.is_stopped) draft.body.set(field::kState, std::string(kStoppedState));
    // Advice or a text of its own making is worth finding again.
    const bool was_asked =
        percept_.intent == Intent::question || percept_.intent == Intent::request;
    if (wants_words_ && was_asked && !percept_.asks_memory && spoken.cited.empty() &&
        spoken.unverified.empty())
      draft.body.set(field::kSource, std::string(kToldSource));
    draft.body.privacy = TRY(strictest_class(store, rests_on_, draft.body.privacy));
    const Id answer = TRY(recorder.record(std::move(draft))).envelope.id;
    taken_.answer = answer;
    if (corrects() && !told_.empty())
      TRY(record_bond(recorder,
                      {.kind = BondKind::repair, .text = clipped(told_, kLongestBondText)},
                      {&answer, 1}));
    return {};
  }

  /// With the stages noted so far. Ctrl-C does not stop it.
  Result<void> write(const std::function<Result<void>(Recorder&)>& change) {
    return write_steadily(assistant_, [&](Recorder& recorder) -> Result<void> {
      TRY(change(recorder));
      for (StageNote& note : std::exchange(notes_, {}))
        TRY(record_stage(assistant_.store(), recorder, taken_.trace, std::move(note)));
      return {};
    });
  }

  template <class Work>
  std::invoke_result_t<Work> timed(const Work& work) {
    const auto began = std::chrono::steady_clock::now();
    auto result = work();
    taken_.model_ms +=
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count();
    return result;
  }

  const Assistant& assistant_;
  LanguageModel& model_;
  Percept percept_;
  std::vector<Errand> errands_;
  std::optional<Id> proposal_;
  /// Whether the model speaks in this turn.
  bool wants_words_ = true;
  Briefing briefing_;
  std::vector<StageNote> notes_;
  std::string told_;
  std::vector<Id> rests_on_;
  TurnTaken taken_;
};

}  // namespace

Result<void> check_turn(std::string_view text) {
  if (trim(text).empty()) return fail(Errc::invalid_input, "The message is empty. Say something.");
  if (text.size() <= kLongestTurn) return {};
  return fail(
      Errc::too_large,
      "A message may have {} bytes. Save a longer text as a file, and `keepstone import` it.",
      with_commas(kLongestTurn));
}

Result<TurnTaken> take_turn(const Assistant& assistant, LanguageModel& model,
                            const std::string& text, bool thinks) {
  return Cycle(assistant, model).run(text, thinks);
}

Result<void> record_chat_calls(Store& store, Recorder& recorder, std::vector<ModelCall> calls,
                               const std::vector<Id>& given) {
  for (ModelCall& call : calls) {
    CallRecord record{.call = std::move(call)};
    if (record.call.provider.empty()) {
      record.call.input.clear();
      record.call.output.clear();
    } else {
      for (const Id& id : std::set(given.begin(), given.end())) record.sources.push_back(id);
    }
    TRY(record_model_call(store, recorder, std::move(record)));
  }
  return {};
}

}  // namespace keepstone
