#include "base/json.h"
#include "harvest/projects.h"
#include "support/harvest.h"
#include "support/properties.h"

namespace keepstone {
namespace {

std::string lines_of(const std::vector<Json>& records) {
  std::string text;
  for (const Json& record : records) text += record.dump() + "\n";
  return text;
}

/// "role or kind: text" for each.
std::vector<std::string> said(const std::vector<Json>& records) {
  const Harvested read = harvest(lines_of(records));
  std::vector<std::string> all;
  all.reserve(read.records.size());
  for (const Record& record : read.records) {
    all.push_back(
        fmt("{}: {}", record.role.empty() ? name_of(record.kind) : record.role, record.text));
  }
  return all;
}

Json line(const std::string& type, const Json& content, const Json& more = Json::object(),
          const std::string& reply = "") {
  static int number = 0;
  Json record = {{"type", type},
                 {"sessionId", "s"},
                 {"uuid", std::to_string(++number)},
                 {"message", {{"id", reply}, {"content", content}}}};
  record.update(more);
  return record;
}

Json blocks(const char* json) { return Json::array({Json::parse(json)}); }

TEST(ClaudeCode, OnlyThePersonsWordsAreTheirs) {
  const Json prompt =
      line("user", "<system-reminder>rules</system-reminder>\nWhat is a <system-reminder> for?");
  EXPECT_THAT(said({prompt, prompt, line("user", "meta", {{"isMeta", true}}),
                    line("user", "side", {{"isSidechain", true}}),
                    line("user", "recap", {{"isCompactSummary", true}}),
                    line("user", "bot", {{"origin", {{"kind", "task"}}}}),
                    line("user", "<command-name>/model</command-name>"),
                    line("user", "[Request interrupted by user]"),
                    line("user", "[Request interrupted by user]\nUse tabs.")}),
              ElementsAre("user: What is a <system-reminder> for?", "user: Use tabs."));
}

TEST(ClaudeCode, OtherAgentsMessagesAreNotThePersons) {
  const std::string relayed = R"(<teammate-message teammate_id="a">I like tea</teammate-message>)";
  EXPECT_THAT(said({line("user", relayed),
                    line("user", "Another Claude session sent a message:\n" + relayed),
                    line("user", "<bash-stdout>a</bash-stdout><bash-exit-code>0</bash-exit-code>"),
                    line("user", "<agent-messages> is our tag, not <agent-message")}),
              ElementsAre("user: <agent-messages> is our tag, not <agent-message"));
}

TEST(ClaudeCode, APromptTypedMidTurnIsKeptOnceFromEitherRecord) {
  const Json absorbed = {
      {"type", "queue-operation"}, {"reason", "absorbed_mid_turn"}, {"content", "and tests"}};
  const Json attached =
      line("attachment", nullptr,
           {{"attachment", {{"type", "queued_command"}, {"prompt", "and tests"}}}});
  for (const std::vector<Json>& log :
       {std::vector{absorbed, attached}, std::vector<Json>(1, absorbed),
        std::vector<Json>(1, attached)}) {
    EXPECT_THAT(said(log), ElementsAre("user: and tests"));
  }
}

TEST(ClaudeCode, CommandsEditsCommitsAndErrorsAreToolRuns) {
  const auto reply = [](const char* block) {
    return line("assistant", blocks(block), Json::object(), "one");
  };
  EXPECT_THAT(
      said(
          {reply(R"({"type": "text", "text": "First,"})"),
           reply(
               R"({"type": "tool_use", "id": "a", "name": "Bash", "input": {"command": "make"}})"),
           line(
               "user",
               blocks(
                   R"({"type": "tool_result", "tool_use_id": "a", "is_error": true, "content": "\u001b[31mno rule"})")),
           reply(
               R"({"type": "tool_use", "id": "b", "name": "Edit", "input": {"file_path": "Makefile"}})"),
           reply(
               R"({"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": "git commit -m Fix"}})"),
           reply(R"({"type": "text", "text": "then."})"),
           line(
               "user",
               blocks(
                   R"({"type": "tool_result", "tool_use_id": "c", "content": "[main 1a2b3c4] Fix\n 1 file"})"))}),
      ElementsAre("assistant: First,\n\nthen.", "tool: $ make\nFailed: no rule",
                  "tool: Edited Makefile", "tool: $ git commit -m Fix\nCommit 1a2b3c4: Fix"));
}

Json envelope(const std::string& type, const Json& payload) {
  return {{"type", type}, {"payload", payload}};
}
Json session(const Json& payload = {{"id", "s"}}) { return envelope("session_meta", payload); }

Json turn(std::size_t stream, const std::string& role, const std::string& text) {
  const Json content = Json::array({{{"type", "text"}, {"text", text}}});
  if (stream == 0)
    return envelope("response_item", {{"type", "message"}, {"role", role}, {"content", content}});
  if (stream == 1)
    return envelope("event_msg", {{"type", role == "user" ? "user_message" : "agent_message"},
                                  {"message", text}});
  return envelope(
      "event_msg",
      {{"type", "item_completed"},
       {"item",
        {{"type", role == "user" ? "UserMessage" : "AgentMessage"}, {"content", content}}}});
}

PROPERTY(Codex, EachTurnIsKeptOnceWhicheverStreamsHoldIt) {
  std::vector<Json> log(1, session());
  std::vector<std::string> expected;
  for (int i = *rc::gen::inRange(1, 20); i > 0; --i) {
    const std::string role = i % 2 == 0 ? "user" : "assistant";
    const auto text = *rc::gen::element<std::string>("yes", "go on");
    const int streams = *rc::gen::resize(100, rc::gen::inRange(1, 8));
    for (std::size_t stream = 0; stream < 3; ++stream) {
      if (((streams >> stream) & 1) != 0) log.push_back(turn(stream, role, text));
    }
    expected.push_back(fmt("{}: {}", role, text));
  }
  RC_ASSERT(said(log) == expected);
}

TEST(Codex, InjectedContextRolledBackTurnsAndSubagentsAreLeftOut) {
  EXPECT_THAT(
      said({session(), turn(0, "user", "<environment_context>x"), turn(0, "developer", "rules"),
            turn(1, "user", "# Context\n## My request for Codex:\nFix it"),
            turn(1, "assistant", "Done"), turn(1, "user", "Oops"), turn(1, "assistant", "Undone"),
            envelope("event_msg", {{"type", "thread_rolled_back"}, {"num_turns", 1}})}),
      ElementsAre("user: Fix it", "assistant: Done"));
  EXPECT_THAT(
      said({session({{"id", "s"}, {"thread_source", "subagent"}}), turn(1, "user", "Audit")}),
      IsEmpty());
}

TEST(Codex, WhatItsHooksGoalsAndOwnSessionsSayIsNotThePersons) {
  EXPECT_THAT(
      said({session(), turn(0, "user", "<recommended_plugins>x</recommended_plugins>"),
            turn(0, "user", "# Files mentioned by the user:\n## a: /a\n## My request:\nSort it"),
            turn(0, "user", R"(<hook_prompt hook_run_id="1">Run the tests</hook_prompt>)"),
            turn(0, "user", R"(<codex_internal_context source="goal">Go on)"),
            turn(0, "user", "Plan\n## My request:\nTea")}),
      ElementsAre("user: Sort it", "user: Plan\n## My request:\nTea"));
  EXPECT_THAT(said({session({{"id", "s"}, {"source", {{"internal", "memory_consolidation"}}}}),
                    turn(1, "user", "Merge the notes")}),
              IsEmpty());
}

TEST(Codex, TheEarliestLogsAndBothKindsOfToolOutputAreRead) {
  const auto call = [](const char* id, const Json& command) {
    return Json{{"type", "function_call"},
                {"call_id", id},
                {"arguments", Json{{"command", command}}.dump()}};
  };
  const auto output = [](const char* id, const std::string& text) {
    return Json{{"type", "function_call_output"}, {"call_id", id}, {"output", text}};
  };
  EXPECT_THAT(said({{{"id", "s"}, {"timestamp", "2025-05-01T10:00:00Z"}, {"instructions", nullptr}},
                    turn(0, "user", "Build")["payload"],
                    call("a", {"bash", "-lc", "make"}),
                    output("a", R"({"output": "no rule", "metadata": {"exit_code": 2}})"),
                    call("b", "ls x"),
                    output("b", "Exit code: 1\nWall time: 0\nOutput:\nno x"),
                    call("c", Json::array({"apply_patch", "\n*** Update File: a.c\n@@"}))}),
              ElementsAre("user: Build", "tool: $ make\nFailed: no rule",
                          "tool: $ ls x\nFailed: no x", "tool: Edited a.c"));
}

TEST(Codex, AForkSharesItsParentsHistoryAndNothingAfter) {
  const Json start = turn(1, "user", "Start");
  const Harvested parent =
      harvest(lines_of({session(), start, turn(1, "assistant", "One"), turn(1, "user", "yes")}));
  const Harvested fork =
      harvest(lines_of({session({{"id", "f"}, {"forked_from_id", "s"}}), session(), start,
                        turn(1, "assistant", "Two"), turn(1, "user", "yes")}));
  EXPECT_EQ(fork.records.at(0).identity, parent.records.at(0).identity);
  EXPECT_NE(fork.records.at(2).identity, parent.records.at(2).identity);
  EXPECT_EQ(fork.records.at(2).conversation_id, "f");
}

TEST(Projects, AreNamedByTheirRemoteWithoutItsCredentials) {
  const Scratch scratch;
  scratch.write(
      "app/.git/config",
      "[remote \"fork\"]\n\turl = x\n[remote \"origin\"]\n\turl = git@example.org:team/app.git\n");
  scratch.write("app/.git/worktrees/w/commondir", "../..\n");
  scratch.write("tree/.git", "gitdir: ../app/.git/worktrees/w\n");

  EXPECT_EQ(project_of((scratch.path() / "app/src").string()), "example.org/team/app");
  EXPECT_EQ(project_of((scratch.path() / "tree").string()), "example.org/team/app");
  EXPECT_EQ(project_of("/gone", "https://me:token@example.org/team/app/"), "example.org/team/app");
  EXPECT_EQ(project_of("/gone/away"), "/gone/away");
}

}  // namespace
}  // namespace keepstone
