#include "cli/chat_loop.h"

#include <unistd.h>

#include <ranges>

#include "base/text.h"
#include "base/unseen.h"
#include "cli/chat_keyboard.h"
#include "cli/chat_offer.h"
#include "cli/chat_text.h"
#include "cli/chat_voice.h"
#include "cli/questions.h"
#include "cli/render.h"
#include "harvest/stream.h"

namespace keepstone {
namespace {

constexpr std::size_t kLongestPipedTurn = 4'000'000;
constexpr int kTurnsRecalledForHistory = 200;
constexpr std::string_view kChatHelp =
    "/trace   How the last answer came about\n"
    "/plans   Unfinished plans, and the commands that wait for your yes\n"
    "/quit    Leave, as Ctrl-D does. The conversation goes on next time\n"
    "Ctrl-C stops an answer. Up and Ctrl-R find what you typed before.\n";

/// The first, in the order in which a plan runs. Null if there is none.
const Json* goal_that_waits(const Json& plan) {
  for (std::vector<const Json*> ahead{&plan}; !ahead.empty();) {
    const Json& node = *ahead.back();
    ahead.pop_back();
    if (text_at(node, "state") == "waiting" && !text_at(node, "tool").empty()) return &node;
    if (!node.contains("goals")) continue;
    for (const Json& goal : std::views::reverse(node["goals"])) ahead.push_back(&goal);
  }
  return nullptr;
}

bool is_slash_command(std::string_view turn) {
  return turn.starts_with('/') && is_plain_name(turn.substr(1));
}

class ChatLoop {
 public:
  ChatLoop(const CommandLine& line, Home& home, const Terminal& out, const Terminal& err)
      : line_(line), console_(line, home, out, err) {}

  Result<bool> run() {
    const Result<void> ran = line_.input.contains("text") ? answer_once() : answer_all();
    console_.settle();
    return ran.transform([&] { return console_.is_attended() || !has_failed_; });
  }

 private:
  Result<void> answer_once() {
    if (console_.is_attended()) TRY(settle_on_a_model(console_));
    return answer(text_at(line_.input, "text"));
  }

  Result<void> answer_all() { return console_.is_attended() ? converse() : answer_each_line(); }

  Result<void> converse() {
    ChatKeyboard keyboard(console_.err(), ChatConsole::stop(), [this] { console_.catch_breath(); });
    TRY(greet());
    const Json earlier = TRY(earlier_turns(kTurnsRecalledForHistory));
    for (const Json& turn : earlier) {
      if (turn["role"] == "user") keyboard.add_to_history(turn["text"]);
    }
    while (true) {
      console_.settle();
      if (!ChatConsole::go_on()) return {};
      console_.err().write("\n");
      const std::optional<std::string> typed = keyboard.read();
      if (!typed) return {};
      const std::string turn(trim(*typed));
      if (turn.empty()) continue;
      keyboard.add_to_history(turn);
      if (!take(turn)) return {};
    }
  }

  Result<void> answer_each_line() {
    const File input = TRY(File::standard_input());
    Stream lines(source_of(input));
    TRY(greet());
    while (true) {
      console_.settle();
      TRY(Task{.cancel = &ChatConsole::stop()}.keep_going());
      const std::optional<std::string_view> line = TRY(lines.read_line(kLongestPipedTurn));
      if (!line) return {};
      const std::string turn = well_formed(trim(*line));
      if (!turn.empty() && !take(turn)) return {};
    }
  }

  Result<void> greet() {
    const std::string model = TRY(settle_on_a_model(console_));
    if (line_.json) return {};
    const Json shown = TRY(console_.call("assistant", {{"action", "show"}}));
    console_.say(
        fmt("{} is an AI, speaking through {}.", text_at(shown["identity"], "name"), model),
        Tone::strong);
    if (!console_.is_attended()) return {};
    console_.say("/help lists the commands, and Ctrl-D leaves.", Tone::faint);
    const Json unfinished = TRY(console_.call("plan", {{"action", "list"}}));
    if (unfinished["plans"].empty()) return {};
    console_.say("\nUnfinished, which /plans takes up:");
    show("plan", unfinished);
    return {};
  }

  Result<Json> earlier_turns(int most) {
    return TRY(console_.call("assistant", {{"action", "turns"}, {"limit", most}}))["turns"];
  }

  /// False to leave.
  bool take(const std::string& turn) {
    if (turn == "/quit" || turn == "/exit") return false;
    const Result<void> done = is_slash_command(turn) ? obey(turn) : answer(turn);
    if (done) return true;
    has_failed_ = true;
    console_.settle();
    if (line_.json) {
      console_.out().write(to_line(to_json(done.error())) + "\n");
    } else {
      console_.complain(done.error());
    }
    return true;
  }

  Result<void> obey(const std::string& command) {
    if (command == "/trace") return show_last_trace();
    if (command == "/plans") return take_up_plans();
    if (command != "/help") return fail(Errc::usage, "There is no such command. /help lists them.");
    console_.err().write(kChatHelp);
    return {};
  }

  Result<void> answer(std::string_view turn) {
    Json input = line_.input;
    input["text"] = turn;
    Json reply = TRY(console_.call("chat", input, !line_.json));
    if (!line_.json) reply["text"] = "";
    show("chat", reply);
    return ask_about(reply["plan"]);
  }

  Result<void> show_last_trace() {
    const Json turns = TRY(earlier_turns(kTurnsRecalledForHistory));
    for (const Json& turn : std::views::reverse(turns)) {
      if (turn["role"] != "user" || text_at(turn, "trace").empty()) continue;
      show("trace", TRY(console_.call("trace", {{"id", turn["trace"]}})));
      return {};
    }
    return fail(Errc::not_found, "There is no turn to trace yet. Say something first.");
  }

  Result<void> take_up_plans() {
    const Json unfinished = TRY(console_.call("plan", {{"action", "list"}}));
    show("plan", unfinished);
    for (const Json& plan : unfinished["plans"]) TRY(ask_about(plan));
    return {};
  }

  /// Asks about each command of the plan as it comes up. With no answer, it goes on waiting.
  Result<void> ask_about(Json plan) {
    while (const Json* goal = goal_that_waits(plan)) {
      if (!console_.is_attended() || ChatConsole::stop()) return {};
      const Terminal& err = console_.err();
      err.write(
          "\nThis command waits for your yes:\n" +
          wrap(err.paint(with_unseen_numbered(text_at(*goal, "argument")), Tone::strong), 4, 0));
      const std::optional<std::string> said = console_.ask("Run it? [y/N] ");
      if (!said) {
        console_.say("It still waits. /plans in `keepstone chat` asks again.", Tone::faint);
        return {};
      }
      const char* action = is_yes(*said) ? "approve" : "decline";
      const Json outcome = TRY(console_.call("plan", {{"action", action}, {"id", (*goal)["id"]}}));
      ChatText text(console_.out());
      text.write(text_at(outcome, "text"));
      text.finish();
      const Json& plans = outcome["plans"];
      const auto same =
          std::ranges::find_if(plans, [&](const Json& one) { return one["id"] == plan["id"]; });
      plan = same == plans.end() ? Json() : *same;
    }
    return {};
  }

  void show(std::string_view operation, const Json& reply) const {
    const Terminal& out = console_.out();
    const std::string text = line_.json ? to_line(reply) + "\n" : render(operation, reply, out);
    out.write(std::string_view(text).substr(std::min(text.find_first_not_of('\n'), text.size())));
  }

  const CommandLine& line_;
  ChatConsole console_;
  bool has_failed_ = false;
};

}  // namespace

bool is_live_chat(const CommandLine& line) {
  if (line.operation->name != "chat" || line.batch) return false;
  if (line.input.contains("voice")) return true;
  for (const char* option : {"audio", "audio_out", "take_turns"}) {
    if (line.input.contains(option)) return false;
  }
  return !line.input.contains("text") || (!line.json && isatty(STDOUT_FILENO) == 1);
}

Result<bool> run_live_chat(const CommandLine& line, Home& home, const Terminal& out,
                           const Terminal& err) {
  if (line.input.contains("voice")) return run_voice_chat(line, home, out, err);
  return ChatLoop(line, home, out, err).run();
}

}  // namespace keepstone
