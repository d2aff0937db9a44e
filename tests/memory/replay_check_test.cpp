#include <cstdlib>
#include <ctime>

#include "support/test_mind.h"

namespace keepstone {
namespace {

TEST(ReplayCheck, FindsViewsThatAddUpButDoNotFollowFromTheLog) {
  for (const char* damage :
       {"UPDATE items SET privacy = 3", "UPDATE items SET traits = zeroblob(12)",
        "UPDATE postings SET term = term + 1", "UPDATE tallies SET items = items + 1",
        "UPDATE groups SET items = 9", "DELETE FROM refs", "DROP INDEX items_by_time",
        "UPDATE local_state SET value = 1 WHERE name = 'last_passage'"}) {
    TestMind home;
    const std::vector<Id> said = home.say({"Did I buy a kiln?", "I sold it.", "It was blue."});
    home.remember({.text = "I had a kiln.", .from = {said[0].text()}});
    home.forget({said[1]});
    ASSERT_THAT(home.problems(), IsEmpty());

    home.tamper(damage);
    EXPECT_THAT(home.problems(), ElementsAre(HasSubstr("keepstone rebuild"))) << damage;
    home.rebuild();
    EXPECT_THAT(home.problems(), IsEmpty()) << damage;
  }
}

TEST(ReplayCheck, ChecksKeywordsBesideAPassageThatHasNone) {
  TestMind home;
  home.say({"I bought a kiln.", "..."});
  ASSERT_EQ(must(home.store().db.integer("SELECT sum(passages) FROM segments")), 1);
  ASSERT_THAT(home.problems(), IsEmpty());

  home.tamper("UPDATE postings SET term = term + 1");
  EXPECT_THAT(home.problems(), ElementsAre(HasSubstr("(keywords)")));
}

TEST(ReplayCheck, AllowsForAMindThatWasWrittenInAnotherTimeZone) {
  TestMind home;
  home.record(turn("We fired the kiln yesterday.", {.on = "2026-03-04"}));
  const auto traits = [&] { return must(home.store().db.bytes("SELECT traits FROM items")); };
  const auto at_home = traits();

  use_zone("NZDT-13");
  EXPECT_THAT(home.problems(), IsEmpty());
  home.rebuild();
  EXPECT_NE(traits(), at_home);
  use_zone("UTC");
}

}  // namespace
}  // namespace keepstone
