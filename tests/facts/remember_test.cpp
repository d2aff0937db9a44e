#include "support/test_mind.h"

namespace keepstone {
namespace {

Remembered state(TestMind& home, const Statement& statement) {
  return must(remember(home.mind(), statement, home.task));
}

TEST(Remember, ARepeatIsADuplicateButADifferentNumberOrProjectIsNot) {
  TestMind home;
  const Id first = home.remember({"The dose is 1.5 mg."});

  const Remembered again = state(home, {" the DOSE is  1.5 mg"});
  EXPECT_EQ(again.outcome, Outcome::duplicate);
  EXPECT_EQ(again.id, first);
  EXPECT_EQ(state(home, {"The dose is 15 mg."}).outcome, Outcome::stored);
  EXPECT_EQ(state(home, {.text = "The dose is 1.5 mg.", .project = "vet"}).outcome,
            Outcome::stored);
}

TEST(Remember, ASuccessorEndsTheOldFactAndAsOfFindsEach) {
  TestMind home;
  const Id lisbon = home.remember({.text = "I live in Lisbon.", .at = 100 * kDay});
  const Statement moved{
      .text = "I live in Porto.", .at = 200 * kDay, .supersedes = {lisbon.brief()}};
  const Remembered porto = state(home, moved);

  EXPECT_EQ(porto.outcome, Outcome::updated);
  EXPECT_THAT(porto.related, ElementsAre(lisbon));
  EXPECT_EQ(home.item(lisbon).row.valid_to, 200 * kDay);
  EXPECT_THAT(home.recall("live", {.as_of = 50 * kDay}), IsEmpty());
  EXPECT_THAT(home.recall("live", {.as_of = 150 * kDay}), ElementsAre("I live in Lisbon."));
  EXPECT_THAT(home.recall("live", {.as_of = 200 * kDay}), ElementsAre("I live in Porto."));
  EXPECT_EQ(state(home, moved).outcome, Outcome::duplicate);
  EXPECT_EQ(state(home, {"I live in Lisbon."}).outcome, Outcome::stored);
}

TEST(Remember, TwoSuccessorsAreContestedUntilOneFactReplacesBoth) {
  TestMind home;
  const Id root = home.remember({"Tea at three."});
  const Id four = home.remember({.text = "Tea at four.", .supersedes = {root.text()}});
  const Remembered five = state(home, {.text = "Tea at five.", .supersedes = {root.text()}});
  EXPECT_EQ(five.outcome, Outcome::contested);
  EXPECT_EQ(home.item(four).row.status, Status::contested);

  const Remembered settled =
      state(home, {.text = "Tea at five.", .supersedes = {four.text(), five.id.text()}});

  EXPECT_EQ(settled.outcome, Outcome::updated);
  EXPECT_THAT(home.texts({.without_superseded = true}), ElementsAre("Tea at five."));
}

TEST(Remember, ErasingASuccessorDoesNotReviveTheOldFact) {
  TestMind home;
  const Id old = home.remember({"I smoke."});
  home.forget({home.remember({.text = "I quit.", .supersedes = {old.text()}})});
  EXPECT_EQ(home.item(old).row.status, Status::superseded);
  home.rebuild();
  EXPECT_EQ(home.item(old).row.status, Status::superseded);
}

TEST(Remember, AFactIsAsPrivateAsItsStrictestSource) {
  TestMind home;
  const Id source =
      home.remember({.text = "The test was positive.", .privacy = Privacy::restricted});
  const Id fact = home.remember(
      {.text = "A test is due again.", .from = {source.text()}, .privacy = Privacy::public_});
  EXPECT_EQ(home.item(fact).body.privacy, Privacy::restricted);
  home.remember({.text = "The test was negative.", .supersedes = {source.text()}});
  EXPECT_THAT(home.recall("test"), IsEmpty());
}

TEST(Remember, BadInputStoresNothing) {
  TestMind home;
  const Id said = home.say({"A message."}).front();
  const Id filed = home.remember({.text = "Filed.", .project = "one"});
  for (const Statement& bad :
       std::vector<Statement>{{" \n"},
                              {std::string(kLongestFact + 1, 'a')},
                              {.text = "x", .from = {"ZZZZZZZZZZ"}},
                              {.text = "x", .supersedes = {said.text()}},
                              {.text = "x", .supersedes = {filed.text()}, .project = "two"}}) {
    EXPECT_FALSE(remember(home.mind(), bad, home.task));
  }
  EXPECT_EQ(home.texts().size(), 2U);
}

}  // namespace
}  // namespace keepstone
