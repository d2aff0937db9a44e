#include <random>

#include "facts/placement.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

using Standing = std::vector<std::pair<Status, std::optional<Time>>>;

Standing standing_of_all(TestMind& home) {
  Standing all;
  for (const Item& fact : home.items({.kind = Kind::fact}))
    all.emplace_back(fact.row.status, fact.row.valid_to);
  return all;
}

constexpr int kCases = 300;

class Succession : public testing::Test {
 protected:
  std::size_t below(std::size_t most) { return random() % most; }

  /// Each case is a project of its own, and all are one write.
  void for_each_case(const std::function<void(Recorder&, const std::string& project)>& play) {
    must(home.mind().write(home.task, [&](Recorder& recorder) -> Result<void> {
      for (int i = 0; i < kCases && !HasFailure(); ++i) play(recorder, std::to_string(i));
      return {};
    }));
  }

  std::vector<Item> facts(const Filter& filter) {
    return must(items.load_all(must(items.list(filter)), home.task));
  }

  /// As consolidation would: every other town conflicts.
  Draft placed(const std::string& project, const std::string& town, Time since) {
    Draft fact{.type = name_of(Kind::fact), .body = {.occurred_at = since, .project = project}};
    fact.body.set(field::kText, town);
    std::vector<Likeness> likenesses;
    for (const Item& other : facts({.project = project}))
      likenesses.push_back(
          {other.row.position, 0, other.text() == town ? Relation::duplicate : Relation::updates});
    fact.refs =
        must(place_fact(home.store(), Scope::everything(), fact, likenesses, false, home.task))
            .as_refs();
    return fact;
  }

  std::mt19937 random{7};  // NOLINT(bugprone-random-generator-seed): a failure must replay.
  TestMind home;
  Items items{home.store(), Scope::everything()};
};

TEST_F(Succession, InAnyOrderOfArrivalEachTimeHasTheValueLastStated) {
  for_each_case([&](Recorder& recorder, const std::string& project) {
    std::map<Time, std::string> towns;
    std::string story;
    for (std::size_t left = 1 + below(6); left > 0; --left) {
      const auto [stated, is_new] = towns.emplace(1 + below(20), fmt("Town {}", below(3)));
      if (!is_new) continue;
      must(recorder.record(placed(project, stated->second, stated->first)));
      story += fmt("{} at {}. ", stated->second, stated->first);
    }
    for (const auto& [time, town] : towns) {
      std::set<std::string> then;
      for (const Item& fact : facts({.project = project, .as_of = time})) then.emplace(fact.text());
      EXPECT_THAT(then, ElementsAre(town)) << story << time;
    }
    const std::vector<Item> now = facts({.project = project, .without_superseded = true});
    ASSERT_EQ(now.size(), 1U) << story;
    EXPECT_EQ(now.front().text(), towns.rbegin()->second) << story;
    EXPECT_EQ(now.front().row.status, Status::current) << story;
  });
}

TEST_F(Succession, ARebuildGivesTheSameStatusesAfterAnyRefsAndErasures) {
  constexpr std::array kTypes = {RefType::supersedes, RefType::precedes, RefType::contests,
                                 RefType::restates};
  std::vector<Id> doomed;
  for_each_case([&](Recorder& recorder, const std::string& project) {
    std::vector<Id> ids;
    for (std::size_t left = below(7); left > 0; --left) {
      Draft fact{.type = name_of(Kind::fact),
                 .body = {.occurred_at = static_cast<Time>(below(5)), .project = project}};
      fact.body.set(field::kText, fmt("Fact {}", left));
      for (std::size_t refs = ids.empty() ? 0 : below(3); refs > 0; --refs)
        fact.refs.push_back({kTypes[below(kTypes.size())], ids[below(ids.size())]});
      ids.push_back(must(recorder.record(std::move(fact))).envelope.id);
      if (below(5) == 0) doomed.push_back(ids.back());
    }
  });
  home.forget(doomed);
  const Standing before = standing_of_all(home);
  home.rebuild();
  EXPECT_EQ(standing_of_all(home), before);
}

}  // namespace
}  // namespace keepstone
