#include "assistant/requests.h"

#include "assistant/due.h"
#include "assistant/perception.h"
#include "assistant/proposals.h"
#include "support/properties.h"

namespace keepstone {
namespace {

/// A Wednesday, at noon.
Time asked_at() { return noon_on("2026-06-17"); }

rc::Gen<std::string> words_about_times() {
  return text_made_of({"in ",        "at ",     "on ",      "2 ",    "17:30 ", "9",
                       "pm ",        "99999 ",  "half an ", "hour ", "weeks ", "tomorrow ",
                       "yesterday ", "Friday ", "evening ", "3 ",    "March ", "2020 ",
                       ":",          ".",       "é",        "call "});
}

TEST(Due, ReadsTimesAsPeopleSayThem) {
  const std::vector<std::pair<std::string, Time>> cases = {
      {"in 2 hours", 2 * kHour},
      {"in half an hour", 30 * kMinute},
      {"at 5", 5 * kHour},
      {"at 17:30", (5 * kHour) + (30 * kMinute)},
      {"at 8am", 20 * kHour},
      {"tonight", 7 * kHour},
      {"tomorrow", 21 * kHour},
      {"on Friday evening", (2 * kDay) + (7 * kHour)},
      {"on Wednesday at 12pm", 7 * kDay},
      {"on 20 June at 10:00", (3 * kDay) - (2 * kHour)}};
  for (const auto& [words, later] : cases) {
    const Due due = due_in(fmt("call Mira {}", words), asked_at());
    EXPECT_EQ(due.at, asked_at() + later) << words;
    EXPECT_EQ(due.rest, "call Mira") << words;
  }
  EXPECT_EQ(due_in("call Mira", asked_at()).at, std::nullopt);
  EXPECT_TRUE(due_in("call Mira on 31 April", asked_at()).is_impossible);
}

PROPERTY(Due, IsNeverInThePast) {
  const Time now = asked_at() + (*rc::gen::inRange(0, 400 * 24) * kHour);
  const Due due = due_in(*words_about_times(), now);
  RC_ASSERT(due.at.value_or(now) >= now);
  RC_ASSERT(is_utf8(due.rest));
}

PROPERTY(Errands, ACommandInBackquotesArrivesAsTyped) {
  const std::string command =
      "x" +
      *text_made_of({"ls", " ", " and then ", "; ", "read a.txt", "“", "’", "\"", "|", ". ", "é"}) +
      "x";
  RC_PRE(command.size() < 3000);
  const std::vector<Errand> errands = errands_in(fmt("Please run `{}`", command));
  RC_ASSERT(errands.size() == 1U);
  RC_ASSERT(errands[0].calls.size() == 1U);
  RC_ASSERT(errands[0].calls[0].argument == command);
  RC_ASSERT(!errands[0].calls[0].wants_network);
}

PROPERTY(Errands, WhatIsOnlyReportedStartsNothing) {
  const std::string text =
      *rc::gen::element<std::string>("The email says: ", "He wrote this. ", "> ", "\"") +
      *text_made_of({"run `rm -r x`", "read notes.txt", " and then ", ". ", "remember that ",
                     "call yourself Bo", "\n"});
  RC_ASSERT(errands_in(text).empty());
  RC_ASSERT(!change_asked_in(text));
}

PROPERTY(Errands, AnyTextGivesWholeCharacters) {
  const std::string text =
      *rc::gen::element<std::string>("remind me ", "run: ", "read ", "tell me about ", "") +
      *awkward_text();
  RC_ASSERT(is_utf8(perceive(text).overview_of));
  for (const Errand& errand : errands_in(text)) {
    for (const ToolCall& call : errand.calls) RC_ASSERT(is_utf8(call.argument));
  }
}

}  // namespace
}  // namespace keepstone
