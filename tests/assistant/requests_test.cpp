#include "assistant/requests.h"

#include "assistant/due.h"
#include "assistant/perception.h"
#include "assistant/proposals.h"
#include "base/periods.h"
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
      {"on Wednesday at 5pm", 5 * kHour},
      {"at five", 5 * kHour},
      {"at midnight", 12 * kHour},
      {"at 12 tonight", 12 * kHour},
      {"in 1.5 hours", 90 * kMinute},
      {"in 2 hours and 30 minutes", 150 * kMinute},
      {"in 2 days", (2 * kDay) - (3 * kHour)},
      {"the day after tomorrow", (2 * kDay) - (3 * kHour)},
      {"in 2 months", (61 * kDay) - (3 * kHour)},
      {"on the 15th", (28 * kDay) - (3 * kHour)},
      {"on 20 June at 10:00", (3 * kDay) - (2 * kHour)}};
  for (const auto& [words, later] : cases) {
    for (const std::string& text : {"to call Mira " + words, words + " to call Mira"}) {
      const Due due = due_in(text, asked_at());
      EXPECT_EQ(due.at, asked_at() + later) << text;
      EXPECT_EQ(due.rest, "to call Mira") << text;
    }
  }
  EXPECT_EQ(due_in("call Mira", asked_at()).at, std::nullopt);
  EXPECT_TRUE(due_in("call Mira on 31 April", asked_at()).is_impossible);
  EXPECT_TRUE(due_in("every Monday at 9 to call Mira", asked_at()).repeats);
  EXPECT_EQ(due_in("tomorrow to call Mira at 5", asked_at()).at, asked_at() + (29 * kHour));
}

// Requests are tried out at time zero, which west of Greenwich is a day of 1969.
TEST(Due, CountsWeekdaysBefore1970) {
  const Time wednesday = asked_at() - (kDay * 7 * 2946);
  EXPECT_EQ(day_of(wednesday), -1);
  EXPECT_EQ(day_of(must(due_in("on Wednesday at 9pm", wednesday).at)), -1);
  EXPECT_EQ(day_of(must(due_in("on Friday at 9pm", wednesday).at)), 1);
}

TEST(Due, LeavesTheWordsOfTheTaskAlone) {
  for (const std::string task : {"to book the movie night", "to book the table for 14 February",
                                 "to check in 2 hours before", "that the train leaves at 6:15"}) {
    const Due due = due_in("tomorrow " + task, asked_at());
    EXPECT_EQ(due.at, asked_at() + (21 * kHour)) << task;
    EXPECT_EQ(due.rest, task);
  }
}

/// Such as "remind(to stretch)", with "?" for what a model may plan, and "-" for what no tool does.
std::string read_as(std::string_view text) {
  std::string read;
  for (const Errand& errand : errands_in(text)) {
    for (const ToolCall& call : errand.calls)
      read += fmt("{}({})", name_of(call.tool), call.argument);
    if (errand.calls.empty()) read += errand.cued.empty() ? "-" : "?";
  }
  return read;
}

TEST(Errands, AreReadFromEverydayWords) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"Tomorrow at 9, remind me to call the vet", "remind(Tomorrow at 9 to call the vet)"},
      {"Remind me of the dentist tomorrow", "remind(of the dentist tomorrow)"},
      {"Remind me when it's 5pm to leave", "remind(when it's 5pm to leave)"},
      {"Don't forget to call Bo", "remind(to call Bo)"},
      {"Remind me to pull and then run the tests", "remind(to pull and then run the tests)"},
      {"Remember that I wake and read news.com", "remember(I wake and read news.com)"},
      {"Remember that to ship I tag it", "remember(to ship I tag it)"},
      {"Can you remember that I ski?", "remember(I ski.)"},
      {"Read a.txt and b.txt", "read_file(a.txt)read_file(b.txt)"},
      {"Delete the build folder", "?"},
      {"Forget my locker number", "-"},
      {"Remind me of my locker code", ""},
      {"Remember that.", ""},
      {"Remember Dave?", ""},
      {"Remember that time we went to Paris?", ""},
      {"What does Node.js do?", ""},
      {"List the pros and cons of Node.js", ""},
      {"Send me a joke", ""}};
  for (const auto& [text, wanted] : cases) EXPECT_EQ(read_as(text), wanted) << text;
}

TEST(Errands, OnlyWordsAfterACommandAskForTheNetwork) {
  EXPECT_TRUE(errands_in("Run `git pull` with the network").at(0).calls.at(0).wants_network);
  EXPECT_FALSE(errands_in("Run `git checkout online`").at(0).calls.at(0).wants_network);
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
