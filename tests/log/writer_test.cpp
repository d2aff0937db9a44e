#include "log/format.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

namespace fs = std::filesystem;

Envelope write_one(TestMind& home) { return home.item(home.say({"hello"}).front()).envelope; }

TEST(Writer, ProcessesShareOneGaplessSequence) {
  TestMind home;
  const Envelope first = write_one(home);
  Mind other = home.open_again();
  must(remember(other, {"From elsewhere."}, home.task));
  const Envelope third = write_one(home);

  EXPECT_EQ(third.writer, first.writer);
  EXPECT_EQ(third.seq, first.seq + 2);
  EXPECT_THAT(home.task.notices, IsEmpty());
}

TEST(Writer, ALostKeyStartsANewWriterWhoseClockGoesOn) {
  TestMind home;
  const Envelope before = write_one(home);
  fs::remove(home.files.key());
  const Envelope after = write_one(home);

  EXPECT_NE(after.writer, before.writer);
  EXPECT_EQ(after.seq, 1);
  EXPECT_GT(after.clock, before.clock);
  EXPECT_THAT(home.task.notices, ElementsAre(HasSubstr("no key")));
  EXPECT_THAT(home.problems(), IsEmpty());
}

TEST(Writer, AnOlderCopyIsNoticedAndNeverForksTheLog) {
  TestMind home;
  write_one(home);
  home.close();
  const std::string older = must(read_file(home.files.mind()));
  const Envelope lost = write_one(home);
  home.close();
  home.scratch.write(home.files.mind(), older);

  EXPECT_THAT(home.problems(), ElementsAre(HasSubstr("missing its last 1 event")));
  EXPECT_NE(write_one(home).writer, lost.writer);
  home.task.notices.clear();
  EXPECT_THAT(home.problems(), IsEmpty());
  EXPECT_THAT(home.task.notices, ElementsAre(HasSubstr("older or different copy")));
}

TEST(Writer, ACopiedHomeGetsItsOwnWriter) {
  TestMind home;
  const Envelope original = write_one(home);
  home.close();
  TestMind copy(seeded_effects(2));
  fs::copy(home.files.home, copy.files.home, fs::copy_options::recursive);

  EXPECT_NE(write_one(copy).writer, original.writer);
  EXPECT_EQ(write_one(home).writer, original.writer);
}

TEST(Writer, EventsLeftUnsignedByACrashAreSignedByTheNextWrite) {
  TestMind home;
  const Envelope first = write_one(home);
  const std::string head = must(read_file(home.files.head()));
  write_one(home);
  home.tamper("DELETE FROM checkpoints WHERE size = 3");
  home.scratch.write(home.files.head(), head);

  EXPECT_THAT(home.problems(), IsEmpty());
  EXPECT_THAT(std::exchange(home.task.notices, {}), ElementsAre(HasSubstr("not signed")));
  EXPECT_EQ(write_one(home).writer, first.writer);
  EXPECT_THAT(home.problems(), IsEmpty());
  EXPECT_THAT(home.task.notices, IsEmpty());
}

TEST(Format, AMigrationAppliesOnceAndWhollyOrNotAtAll) {
  TestMind home;
  write_one(home);
  Database& db = home.store().db;
  std::vector<Migration> steps(migrations().begin(), migrations().end());
  steps.push_back([](Database& old) { return old.script("CREATE TABLE later (x)"); });
  steps.push_back([](Database&) -> Result<void> { return fail(Errc::io, "cut short"); });

  EXPECT_FALSE(migrate(db, steps));
  EXPECT_EQ(must(format_of(db)), current_format());
  steps.pop_back();
  must(migrate(db, steps));
  must(migrate(db, steps));
  EXPECT_EQ(must(format_of(db)), current_format() + 1);
  EXPECT_THAT(home.texts(), ElementsAre("hello"));
}

TEST(Format, ALaterFormatAsksForAnUpgradeAndIsLeftAlone) {
  TestMind home;
  write_one(home);
  home.tamper("PRAGMA user_version = 99");
  const std::string before = must(read_file(home.files.mind()));

  EXPECT_THAT(outcome(Mind::open(home.files, home.effects, home.task)), HasSubstr("needs_upgrade"));
  EXPECT_EQ(must(read_file(home.files.mind())), before);
}

TEST(Format, AnUnknownEventIsKeptAndSkippedUnlessItMustBeUnderstood) {
  TestMind home;
  Draft newer_message = message("of a later schema");
  newer_message.schema_version = 2;
  home.record(newer_message);
  home.record({.type = "hologram"});
  home.rebuild();
  EXPECT_THAT(home.texts(), IsEmpty());
  EXPECT_EQ(must(home.store().log.last()), 3);
  EXPECT_THAT(home.problems(), IsEmpty());

  home.record({.type = "policy", .flags = kMustUnderstand});
  EXPECT_THAT(outcome(Mind::open(home.files, home.effects, home.task)), HasSubstr("needs_upgrade"));
  EXPECT_THAT(outcome(remember(home.mind(), {"Too late."}, home.task)), HasSubstr("needs_upgrade"));
}

}  // namespace
}  // namespace keepstone
