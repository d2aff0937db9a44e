#include "recall/recall.h"

#include "memory/embedding.h"
#include "recall/fusion.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

TEST(Fusion, IsByReciprocalRankWithTiesToTheFirstRanking) {
  const auto item = [](Position position) {
    return Candidate{{.position = position}, position * 10};
  };
  const std::vector<Candidate> fused =
      fuse(std::vector<std::vector<Candidate>>{{item(1), item(2)}, {item(3), item(2)}});

  ASSERT_EQ(fused.size(), 3U);
  EXPECT_EQ(fused[0].row.position, 2);
  EXPECT_DOUBLE_EQ(fused[0].score, 2.0 / 62);
  EXPECT_EQ(fused[1].row.position, 1);
  EXPECT_DOUBLE_EQ(fused[2].score, 1.0 / 61);
}

TEST(Recall, AFilterFindsWhatHundredsOfBetterMatchesWouldHide) {
  TestMind home;
  home.say(std::vector<std::string>(600, "kiln kiln"));
  home.remember({.text = "Somewhere in this long and wandering sentence there is a kiln.",
                 .project = "pots"});
  EXPECT_EQ(home.recall("kiln", {.project = "pots"}).size(), 1U);
  EXPECT_THAT(home.recall("kiln", {.project = "pans"}), IsEmpty());
}

TEST(Recall, OneLongMessageIsOneResultAndDoesNotCrowdOutOthers) {
  TestMind home;
  std::string kilns;
  for (int i = 0; i < 60'000; ++i) kilns += "kiln ";
  home.say({kilns, "a kiln, among other things"});
  EXPECT_EQ(home.recall("kiln").size(), 2U);
}

class Hybrid : public testing::Test {
 protected:
  Answer ask(const std::string& query) {
    return must(recall(home.mind(), Scope::owner(), {query}, &model, home.task));
  }
  std::int64_t embed() {
    return must(embed_backlog(home.mind(), *must(model.load(home.task)), home.task));
  }

  static Settings settings() { return {.embedding_model = test_model("e5-small-v2").string()}; }

  TestMind home;
  ModelStore store{home.scratch.path(), "", {}};
  EmbeddingModel model{store, settings(), true};
};

TEST_F(Hybrid, FindsByMeaningAndMarksWordsToTheEndOfALongMessage) {
  std::string rambling;
  for (int i = 0; i < 150; ++i) rambling += fmt("Item {} on the agenda was postponed. ", i);
  home.say({"My car would not start this morning.", "The invoice is overdue.",
            rambling + "Then we ate Lasagne."});
  embed();

  EXPECT_EQ(ask("vehicle trouble").hits.front().item.text(),
            "My car would not start this morning.");
  const Answer answer = ask("lasagne");
  const Hit& hit = answer.hits.front();
  EXPECT_EQ(answer.mode, Mode::hybrid);
  EXPECT_EQ(hit.passage.end, hit.item.text().size());
  ASSERT_EQ(hit.matches.size(), 1U);
  EXPECT_EQ(hit.matches.front().of(hit.item.text()), "Lasagne");
  EXPECT_THAT(home.task.notices, IsEmpty());
}

TEST_F(Hybrid, SaysHowMuchIsNotEmbeddedYet) {
  home.say({"one"});
  EXPECT_EQ(ask("one").mode, Mode::keyword);
  EXPECT_THAT(std::exchange(home.task.notices, {}), ElementsAre(HasSubstr("keepstone embed")));

  EXPECT_EQ(embed(), 1);
  home.say({"two"});
  EXPECT_EQ(ask("two").mode, Mode::hybrid);
  EXPECT_THAT(home.task.notices, ElementsAre(HasSubstr("1 of 2 passages")));
}

TEST_F(Hybrid, ADamagedVectorIndexStepsDownToKeywords) {
  home.say({"the kiln"});
  embed();
  home.tamper("UPDATE vectors SET bytes = x'00'");
  const Answer answer = ask("kiln");
  EXPECT_EQ(answer.mode, Mode::keyword);
  EXPECT_EQ(answer.hits.size(), 1U);
  EXPECT_THAT(home.task.notices, ElementsAre(HasSubstr("keepstone rebuild")));
}

TEST_F(Hybrid, AnItemErasedWhileItIsBeingEmbeddedGetsNoVector) {
  const std::vector<Id> ids = home.say({"one", "two"});
  Mind other = home.open_again();
  Task eraser;
  home.task.on_progress = [&](const Progress&) {
    must(forget(other, {.ids = {ids[0].text()}}, eraser));
  };
  EXPECT_EQ(embed(), 1);
  EXPECT_EQ(must(home.store().db.integer("SELECT count(*) FROM vectors")), 1);
}

}  // namespace
}  // namespace keepstone
