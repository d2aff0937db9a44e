#include "memory/sieve.h"

#include "support/properties.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

template <class T>
T one_of(std::initializer_list<T> choices) {
  return *rc::gen::elementOf(std::vector<T>(choices));
}

std::optional<Time> some_time() {
  return one_of<std::optional<Time>>(
      {std::nullopt, std::nullopt, noon_on("2025-01-01"), noon_on("2025-06-01")});
}

TEST(Sieve, AdmitsExactlyWhatTheSqlFilterLists) {
  TestMind home;
  for (const char* on : {"", "2025-01-01", "2025-03-01"}) {
    home.record(turn("plain", {.on = on}));
    home.record(
        turn(std::string(3000, 'x'), {.conversation = "other", .on = on, .project = "pots"}));
    home.record(turn("hidden", {.on = on, .privacy = Privacy::restricted}));
  }
  Draft flagged = message("flagged");
  flagged.body.set(field::kFlag, "hijack");
  Draft newer = message("newer");
  newer.refs.push_back({RefType::supersedes, home.record(flagged)});
  home.record(newer);
  const Id old = home.remember({.text = "Old.", .at = noon_on("2024-01-01"), .project = "pots"});
  home.remember(
      {.text = "New.", .at = noon_on("2025-06-01"), .supersedes = {old.text()}, .project = "pots"});
  home.forget(home.say({"gone"}));

  EXPECT_TRUE(rc::check([&] {
    const Scope scope = std::array{Scope::owner(), Scope::everything(),
                                   Scope::automatic()}[one_of<std::size_t>({0, 1, 2})];
    const int kind = one_of({-1, -1, 0, 3});
    const Filter filter{.kind = kind < 0 ? std::nullopt : std::optional(static_cast<Kind>(kind)),
                        .project = one_of<std::string>({"", "", "pots"}),
                        .source = one_of<std::string>({"", "", "", "user_stated"}),
                        .conversation = one_of<std::string>({"", "", "", "talk"}),
                        .since = some_time(),
                        .until = some_time(),
                        .as_of = some_time(),
                        .without_superseded = one_of({0, 1}) == 1,
                        .without_old_versions = one_of({0, 1}) == 1,
                        .only_flagged = one_of({0, 0, 0, 1}) == 1,
                        .without_source = one_of<std::string>({"", "", "user_stated"})};
    const Transaction snapshot = must(home.mind().read());
    const PassageFilter listed = must(Items(home.store(), scope).passages_of(filter));
    const Sieve sieve(home.store(), scope, filter);
    for (PassageNumber passage = 0; passage < 40; ++passage) {
      const Card* card = must(home.store().cards.find(passage));
      RC_ASSERT((card != nullptr && sieve.admits(*card)) == listed.admits(passage));
    }
  }));
}

TEST(Cards, FollowWhatAnotherProcessAddsReplacesAndErases) {
  TestMind home;
  const Id lisbon = home.remember({.text = "I live in Lisbon."});
  EXPECT_EQ(home.recall("live", {.without_superseded = true}).size(), 1U);

  Mind other = home.open_again();
  Task task;
  const Id porto =
      must(remember(other, {.text = "I live in Porto.", .supersedes = {lisbon.text()}}, task)).id;
  EXPECT_THAT(home.recall("live", {.without_superseded = true}), ElementsAre("I live in Porto."));
  must(forget(other, {{.ids = {porto.text()}}}, task));
  const Transaction snapshot = must(home.mind().read());
  EXPECT_EQ(must(home.store().cards.find(2)), nullptr);
}

TEST(Cards, DamagedTraitsAreAnErrorNotAWildRead) {
  TestMind home;
  home.say({"the kiln"});
  home.tamper("UPDATE items SET traits = x'00'");
  EXPECT_THAT(outcome(home.store().cards.find(1)), HasSubstr("keepstone rebuild"));
}

}  // namespace
}  // namespace keepstone
