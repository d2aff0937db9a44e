#include "harvest/import.h"

#include "support/test_mind.h"

namespace keepstone {
namespace {

class Importing : public testing::Test {
 protected:
  ImportReport import_file(const std::string& name, std::string_view content) {
    const Import prepared = must(Import::prepare(
        {must(Source::open(home.scratch.write(name, content), home.task))}, {}, home.task));
    return must(prepared.store(home.mind(), {}, home.task));
  }

  std::size_t conversations() {
    std::set<std::string> ids;
    for (const Item& item : home.items()) ids.emplace(item.body.field(field::kConversation));
    return ids.size();
  }

  TestMind home;
};

TEST_F(Importing, AgainAddsOnlyWhatIsNewAndKeepsRepeatedPrompts) {
  const std::string start = "role,text\nuser,go on\nassistant,more\nuser,go on\n";
  EXPECT_EQ(import_file("a.csv", start).counts.added, 3);

  const ImportReport grown = import_file("renamed.csv", start + "user,go on\n");

  EXPECT_EQ(grown.counts.added, 1);
  EXPECT_EQ(grown.counts.unchanged, 3);
  EXPECT_EQ(conversations(), 1U);
}

TEST_F(Importing, TheSameMessagesInAnotherLayoutAreTheSameItems) {
  import_file("a.csv", "id;timestamp;text\n1;2026-03-04 11:00 +01:00;hello\n");
  EXPECT_EQ(import_file("a.jsonl", R"({"id": 1, "created_at": 1772618400, "content": "hello"})")
                .counts.added,
            0);
}

TEST_F(Importing, UnrelatedFilesThatShareIdsStayApartAndOverlappingOnesJoin) {
  import_file("a.csv", "id,conversation,text\n1,1,bees\n2,1,hives\n");
  import_file("b.csv", "id,conversation,text\n1,1,pots\n");
  import_file("c.csv", "id,conversation,text\n2,1,hives\n3,1,honey\n");
  EXPECT_THAT(home.texts(), ElementsAre("bees", "hives", "pots", "honey"));
  EXPECT_EQ(conversations(), 2U);
}

TEST_F(Importing, WhatWasForgottenIsHeldBackWithItsTitle) {
  const std::string file = "title,text\nQuillbank,I bank at Quillbank\nQuillbank,Thanks\n";
  import_file("a.csv", file);
  const Receipt receipt = home.forget({home.items().front().id()});

  const ImportReport again = import_file("a.csv", file);

  EXPECT_THAT(receipt.source_files, ElementsAre((home.scratch.path() / "a.csv").string()));
  EXPECT_EQ(again.counts.held_back, 1);
  EXPECT_EQ(again.counts.added, 0);
  EXPECT_THAT(bytes_under(home.files.home), Not(HasSubstr("uillbank")));
}

TEST_F(Importing, OneLaterDateSettlesTheOrderOfAll) {
  import_file("a.csv", "date,text\n01/02/2026,a\n01/13/2026,b\n");
  EXPECT_EQ(format_time(must(home.items().front().body.occurred_at)), "2026-01-02T00:00:00Z");
}

TEST_F(Importing, CancelledItKeepsWholeBatchesAndResumes) {
  std::string file = "id,text\n";
  for (int i = 0; i < 30'000; ++i) file += fmt("{0},message {0}\n", i);
  const Import prepared = must(Import::prepare(
      {must(Source::open(home.scratch.write("a.csv", file), home.task))}, {}, home.task));
  std::atomic<bool> cancel = false;
  Task task{[&](const Progress& progress) { cancel = progress.done > 10'000; }, &cancel};

  EXPECT_THAT(outcome(prepared.store(home.mind(), {}, task)),
              HasSubstr("running it again adds the rest"));
  EXPECT_THAT(home.recall("17"), ElementsAre("message 17"));

  const IntakeCounts rest = import_file("a.csv", file).counts;
  EXPECT_GT(rest.added, 0);
  EXPECT_EQ(rest.added + rest.unchanged, 30'000);
}

}  // namespace
}  // namespace keepstone
