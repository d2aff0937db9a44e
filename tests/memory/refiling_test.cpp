#include "memory/classification.h"
#include "memory/parcel.h"
#include "support/properties.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

Reclassified classify(TestMind& home, const Id& id, Privacy privacy) {
  return must(classify(home.mind(), {.ids = {id.text()}}, privacy, false, home.task));
}

PROPERTY(Classify, NothingIsEverMoreOpenThanItsSourcesAndARebuildAgrees) {
  TestMind home;
  std::vector<Id> ids = home.say({"one", "two"});
  const auto any_class = rc::gen::element(Privacy::restricted, Privacy::private_,
                                          Privacy::shareable, Privacy::public_);
  for (int steps = *rc::gen::inRange(1, 8); steps > 0; --steps) {
    if (*rc::gen::arbitrary<bool>()) {
      classify(home, *rc::gen::elementOf(ids), *any_class);
    } else {
      ids.push_back(home.remember({.text = fmt("Fact {}", steps),
                                   .from = {(*rc::gen::elementOf(ids)).text()},
                                   .privacy = *any_class}));
    }
  }
  const auto classes = [&] {
    std::map<Id, Privacy> all;
    for (const Id& id : ids) all[id] = home.item(id).body.privacy;
    return all;
  };
  const std::map<Id, Privacy> before = classes();
  for (const Id& id : ids) {
    for (const Id& source : home.item(id).envelope.targets(RefType::derived_from))
      RC_ASSERT(before.at(id) <= before.at(source));
  }
  home.rebuild();
  RC_ASSERT(classes() == before);
  RC_ASSERT(home.problems().empty());
}

TEST(Classify, TakesEffectInAnotherProcessAndInTheSpareCopy) {
  TestMind home;
  const Id said = home.say({"The biopsy is on Monday."})[0];
  home.remember({.text = "A biopsy is planned.", .from = {said.text()}});
  EXPECT_EQ(home.ask("biopsy", {}, Scope::automatic()).hits.size(), 2U);

  Mind other = home.open_again();
  EXPECT_EQ(
      must(classify(other, {.ids = {said.text()}}, Privacy::restricted, false, home.task)).derived,
      1);
  EXPECT_THAT(home.ask("biopsy", {}, Scope::automatic()).hits, IsEmpty());
  Mind spare = must(Mind::from_spare(home.files, home.effects, home.task));
  EXPECT_EQ(must(Items(spare.store(), Scope::automatic()).count({})), 0);
  EXPECT_EQ(must(Items(spare.store(), Scope::everything()).count({})), 1);
}

TEST(Move, TakesAFactsHistoryAndWhatRestsOnItAndRepeatsSafely) {
  TestMind home;
  TestMind work(seeded_effects(2));
  const Id said = home.say({"We deploy on Tuesday.", "Lunch?"})[0];
  const Id old = home.remember({.text = "Deploys are on Tuesday.", .from = {said.text()}});
  const Id current = home.remember({.text = "Deploys are on Friday.", .supersedes = {old.text()}});
  classify(home, said, Privacy::restricted);

  const Parcel parcel = must(pack(home.mind(), {.ids = {said.text()}}, home.task));
  const auto copies = must(unpack(work.mind(), parcel.from, parcel.items, std::nullopt, work.task));
  EXPECT_EQ(must(unpack(work.mind(), parcel.from, parcel.items, std::nullopt, work.task)), copies);

  ASSERT_EQ(copies.size(), 3U);
  EXPECT_EQ(work.item(copies.at(old)).row.status, Status::superseded);
  EXPECT_EQ(work.item(copies.at(current)).body.privacy, Privacy::restricted);
  EXPECT_THAT(work.item(copies.at(old)).envelope.targets(RefType::derived_from),
              ElementsAre(copies.at(said)));
  EXPECT_THAT(work.problems(), IsEmpty());
}

}  // namespace
}  // namespace keepstone
