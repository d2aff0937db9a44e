#include "facts/graph_map.h"

#include <set>

#include "memory/classification.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

Draft fact_naming(const std::vector<std::string>& names, std::vector<Edge> edges = {},
                  const std::string& speaker = "") {
  Draft draft{.type = "fact"};
  draft.body.set(field::kText, join(names, " and "));
  if (!speaker.empty()) draft.body.actors.push_back(speaker);
  Annotation annotation{.edges = std::move(edges)};
  for (const std::string& name : names) annotation.mentions.push_back({name, EntitySort::person});
  set_annotation(draft.body, annotation);
  return draft;
}

std::set<std::string> names_on(const GraphMap& map) {
  std::set<std::string> names;
  for (const MapNode& each : map.nodes) names.insert(each.node.name);
  return names;
}

/// Sixty people in six facts each; a rarer one with a relation; and one who is only heard of.
class CrowdedMap : public testing::Test {
 protected:
  void SetUp() override {
    must(home.mind().write(home.task, [&](Recorder& recorder) -> Result<void> {
      for (int n = 0; n < 60; ++n) {
        for (const int step : {1, 2, 3})
          TRY(recorder.record(fact_naming({fmt("P{:02}", n), fmt("P{:02}", (n + step) % 60)})));
      }
      for (int n = 0; n < 2; ++n)
        TRY(recorder.record(
            fact_naming({"Zora"}, {{"", "has sister", "Zora"}, {"Zora", "likes", "tea"}})));
      TRY(recorder.record(fact_naming({"Stranger"}, {}, "P00")));
      return {};
    }));
  }

  GraphMap draw(const std::optional<std::string>& centre = {}) {
    const Transaction snapshot = must(home.mind().read());
    return must(map_of(home.mind(), Scope::owner(), centre, "", home.task));
  }

  TestMind home;
};

TEST_F(CrowdedMap, KeepsTheOwnerAndFortyAndLinksEachToAFew) {
  const GraphMap map = draw();
  EXPECT_EQ(map.total, 63);
  EXPECT_EQ(map.nodes.size(), 41U);
  EXPECT_TRUE(map.nodes.front().is_owner);
  EXPECT_THAT(names_on(map), Contains("Zora"));
  ASSERT_EQ(map.edges.size(), 1U);
  EXPECT_EQ(map.edges.front().edge, (Edge{"me", "has sister", "Zora"}));

  std::set<std::string> linked;
  for (const MapLink& link : map.links) linked.insert({link.from, link.to});
  EXPECT_EQ(linked, names_on(map));
  EXPECT_LE(map.links.size(), 3 * map.nodes.size());
}

TEST_F(CrowdedMap, AroundAnEntityHasThoseWhoShareAFactWithIt) {
  EXPECT_THAT(names_on(draw("p00")),
              ElementsAre("P00", "P01", "P02", "P03", "P57", "P58", "P59", "Stranger", "me"));
  EXPECT_THAT(names_on(draw("Stranger")), ElementsAre("P00", "Stranger"));
  const GraphMap mine = draw("me");
  EXPECT_EQ(mine.nodes.size(), 31U);
  EXPECT_EQ(std::ranges::count(mine.links, "me", &MapLink::from), 30);
}

TEST_F(CrowdedMap, SharesItsEdgesOutSoThatNoPairIsLeftWithout) {
  std::vector<Edge> many;
  many.reserve(400);
  for (int n = 0; n < 400; ++n) many.push_back({"P00", fmt("relation {}", n), "P01"});
  home.record(fact_naming({"P00", "P01"}, many));
  home.record(fact_naming({"P02", "P03"}, {{"P02", "knows", "P03"}}));
  const GraphMap map = draw();
  EXPECT_EQ(map.edges.size(), GraphMap::kMostEdges);
  EXPECT_TRUE(std::ranges::contains(map.edges, Edge{"P02", "knows", "P03"}, &MapEdge::edge));
}

TEST_F(CrowdedMap, FollowsWhatAnotherConnectionRestrictsOrErases) {
  const Id id = home.record(fact_naming({"Zora", "Doctor"}));
  EXPECT_THAT(names_on(draw("Zora")), Contains("Doctor"));
  Mind other = home.open_again();
  const Selection chosen{.ids = {id.text()}, .scope = Scope::everything()};
  must(classify(other, chosen, Privacy::restricted, false, home.task));
  EXPECT_THAT(names_on(draw("Zora")), Not(Contains("Doctor")));
  must(classify(other, chosen, Privacy::private_, false, home.task));
  EXPECT_THAT(names_on(draw("Zora")), Contains("Doctor"));
  must(forget(other, {chosen}, home.task));
  EXPECT_THAT(names_on(draw("Zora")), Not(Contains("Doctor")));
}

}  // namespace
}  // namespace keepstone
