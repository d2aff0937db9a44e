#include "harvest/capture.h"

#include "harvest/cursor.h"
#include "harvest/import.h"
#include "memory/injection.h"
#include "support/properties.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

constexpr std::string_view kSession = "0199aaaa-0000-4000-8000-000000000000";

/// Writes a log as one of the agents does, a line at a time.
struct LogWriter {
  bool is_codex = false;
  std::string text;
  int lines = 0;

  void codex(std::string_view type, const std::string& payload) {
    if (text.empty() && type != "session_meta")
      text = fmt(R"({{"type":"session_meta","payload":{{"id":"{}","cwd":"/first"}}}})"
                 "\n",
                 kSession);
    text += fmt(R"({{"timestamp":"2026-03-04T10:00:00.{:03}Z","type":"{}","payload":{{{}}}}})"
                "\n",
                ++lines, type, payload);
  }

  void claude(std::string_view role, const std::string& content) {
    ++lines;
    text += fmt(
        R"({{"sessionId":"{0}","uuid":"0199bbbb-0000-4000-8000-{1:012}","type":"{2}","cwd":"/{3}",)"
        R"("timestamp":"2026-03-04T10:00:00.{1:03}Z","message":{{"content":{4}}}}})"
        "\n",
        kSession, lines, role, lines == 1 ? "first" : "later", content);
  }

  void say(std::string_view role, std::string_view words) {
    if (!is_codex) {
      claude(role, fmt(R"([{{"type":"text","text":"{}"}}])", words));
      return;
    }
    codex("response_item",
          fmt(R"("type":"message","role":"{}","content":[{{"type":"input_text","text":"{}"}}])",
              role, words));
    codex("event_msg",
          fmt(R"("type":"{}_message","message":"{}")", role == "user" ? "user" : "agent", words));
  }

  void run(std::string_view command) {
    const int call = lines;
    if (is_codex) {
      codex("response_item",
            fmt(R"("type":"local_shell_call","call_id":"c{}","action":{{"command":"{}"}})", call,
                command));
      codex(
          "response_item",
          fmt(R"("type":"function_call_output","call_id":"c{}","output":"Exit code: 1\nOutput:\nbroke")",
              call));
      return;
    }
    claude("assistant",
           fmt(R"([{{"type":"tool_use","id":"c{}","name":"Bash","input":{{"command":"{}"}}}}])",
               call, command));
    claude(
        "user",
        fmt(R"([{{"type":"tool_result","tool_use_id":"c{}","is_error":true,"content":"broke"}}])",
            call));
  }
};

IntakeCounts capture(TestMind& home, std::string_view log,
                     const std::optional<Filing>& filing = Filing{}) {
  return must(capture_log(home.mind(), home.scratch.write("log.jsonl", log), filing, home.task))
      .counts;
}

IntakeCounts import(TestMind& home, std::string_view log) {
  const Source source = must(Source::open(home.scratch.write("log.jsonl", log), home.task));
  return must(must(Import::prepare({source}, {}, home.task)).store(home.mind(), {}, home.task))
      .counts;
}

PROPERTY(Capture, HoweverALogIsCutUpALaterImportFindsNothingNew) {
  LogWriter log{.is_codex = *rc::gen::arbitrary<bool>()};
  log.say("user", "hello");
  bool has_rolled_back = false;
  for (int steps = *rc::gen::inRange(1, 14); steps > 0; --steps) {
    const int step = *rc::gen::inRange(0, 9);
    const auto words = *rc::gen::element<std::string>("yes", "go on", "the kiln is hot");
    if (step < 6) log.say(step < 3 ? "user" : "assistant", words);
    if (step == 6 || step == 7) log.run("make");
    if (step == 8 && log.is_codex) {
      log.codex("event_msg",
                fmt(R"("type":"thread_rolled_back","num_turns":{})", *rc::gen::inRange(1, 4)));
      log.say("user", "again");
      has_rolled_back = true;
    }
  }
  TestMind home;
  const std::size_t first_line = log.text.find('\n') + 1;
  for (std::size_t end = first_line; end < log.text.size();
       end += *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, 1200)))
    capture(home, log.text.substr(0, end));
  capture(home, log.text);

  const IntakeCounts later = import(home, log.text);
  RC_ASSERT(later.added == 0);
  const std::vector<Item> items = home.items({.without_old_versions = true});
  RC_ASSERT(has_rolled_back || std::ssize(items) == later.unchanged);
  for (const Item& item : items) RC_ASSERT(item.body.project == "/first");
}

TEST(Capture, GoesOnFromTheLastTurnAndPassesOverWhatWasSaidWhilePaused) {
  for (const bool is_codex : {false, true}) {
    TestMind home;
    LogWriter log{is_codex};
    for (const char* words : {"one", "two", "three"}) {
      log.say("user", words);
      log.say("assistant", fmt("{} noted", words));
    }
    EXPECT_EQ(capture(home, log.text).added, 6);
    log.say("user", "four");
    const IntakeCounts next = capture(home, log.text);
    EXPECT_EQ(std::pair(next.added, next.unchanged), std::pair(1L, 2L));

    log.say("assistant", "hush");
    log.say("user", "hush, really");
    capture(home, log.text, std::nullopt);
    log.say("assistant", "quiet");
    capture(home, log.text, std::nullopt);
    log.say("assistant", "back");
    log.say("user", "five");
    capture(home, log.text);
    const std::vector<std::string> texts = home.texts();
    EXPECT_THAT(std::span(texts).subspan(6), ElementsAre("four", "back", "five"));
  }
}

TEST(Capture, ALogThatIsWrittenAnewIsReadFromTheTop) {
  TestMind home;
  LogWriter old;
  old.say("user", "one");
  old.say("user", "two");
  capture(home, old.text);
  LogWriter anew{.lines = 50};
  for (const char* words : {"six", "ten", "eleven"}) anew.say("user", words);
  EXPECT_EQ(capture(home, anew.text).added, 3);
}

TEST(Capture, NeitherInjectedMemoryNorACompactionSummaryIsStored) {
  TestMind home;
  LogWriter log{true};
  log.say("user",
          R"(<keepstone-memory>\n> old\n</keepstone-memory>\nWhat is <keepstone-memory> for?)");
  log.text +=
      R"({"type":"response_item","metadata":{"compaction_output":true},"payload":{"type":"message",)"
      R"("role":"assistant","content":[{"type":"output_text","text":"A summary"}]}})"
      "\n";
  capture(home, log.text);
  EXPECT_THAT(home.texts(), ElementsAre("What is <keepstone-memory> for?"));
}

TEST(Capture, AnExchangeIsStoredOnceAndStaysForgotten) {
  TestMind home;
  const auto record = [&](int turn) {
    return must(capture_exchange(home.mind(), {"c", turn, "yes", "Done."}, {}, home.task))
        .counts.added;
  };
  EXPECT_EQ(record(1), 2);
  EXPECT_EQ(record(1), 0);
  EXPECT_EQ(record(2), 2);
  const std::vector<Item> items = home.items();
  EXPECT_EQ(items.front().body.field(field::kConversation),
            items.back().body.field(field::kConversation));
  home.forget({items.front().id()});
  EXPECT_EQ(record(1), 0);
}

}  // namespace
}  // namespace keepstone
