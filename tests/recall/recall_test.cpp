#include "recall/recall.h"

#include "memory/embedding.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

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
  Hybrid() { home.model = &model; }

  Answer ask(const std::string& query) { return home.ask(query); }
  std::int64_t embed() {
    return must(embed_backlog(home.mind(), *must(model.load(home.task)), home.task));
  }

  static Settings settings() { return {.embedding_model = test_model("e5-small-v2").string()}; }

  TestMind home;
  ModelStore store{home.scratch.path(), "https://example.org", real_network(true)};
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

TEST_F(Hybrid, GivesNothingRatherThanNoiseUnlessAskedTo) {
  home.say({"My car would not start this morning.", "Try charging the battery overnight."});
  home.say({"The sourdough needs another hour to rise."}, "baking");
  embed();
  const Answer answer = ask("the treaty that ended the Thirty Years War");
  EXPECT_THAT(answer.hits, IsEmpty());
  EXPECT_TRUE(answer.found_only_noise);
  EXPECT_EQ(home.ask("the treaty that ended the Thirty Years War", {.bar = Bar::none}).hits.size(),
            3U);
  EXPECT_THAT(home.recall("making bread"), ElementsAre(HasSubstr("sourdough")));
}

TEST_F(Hybrid, TheRerankerFavoursTheAnswerOverATextThatOnlySharesItsWords) {
  home.say(
      {"The height of the Eiffel Tower, the Eiffel Tower and its height: a title for my essay."},
      "a");
  home.say(
      {"The Eiffel Tower stands 330 metres tall, with the aerials that were added over the years."},
      "b");
  const std::string query = "height of the Eiffel Tower";
  RerankingModel reranker(store, {.reranking_model = test_model("ms-marco-MiniLM-L6-v2").string()},
                          true);
  const Answer best = home.ask(query, {.reranker = &reranker});
  EXPECT_THAT(home.recall(query), ElementsAre(HasSubstr("essay"), HasSubstr("330")));
  const auto answer = std::ranges::find_if(
      best.hits, [](const Hit& hit) { return hit.item.text().contains("330"); });
  ASSERT_NE(answer, best.hits.end());
  for (const Hit& other : best.hits) {
    if (&other == &*answer) continue;
    EXPECT_GT(answer->signals[Signal::reranker], other.signals[Signal::reranker] + 0.1);
  }
  EXPECT_FLOAT_EQ(answer->score, answer->signals.weighed_by(weights_of(Profile::balanced)));
}

TEST_F(Hybrid, AMissingRerankerIsANoticeAndTheResultsStillCome) {
  home.say({"the kiln"});
  embed();
  RerankingModel reranker(store, Settings{}, true);
  EXPECT_EQ(home.ask("kiln", {.reranker = &reranker}).hits.size(), 1U);
  EXPECT_THAT(home.task.notices, ElementsAre(HasSubstr("keepstone models pull cross-encoder")));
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
    must(forget(other, {{.ids = {ids[0].text()}}}, eraser));
  };
  EXPECT_EQ(embed(), 1);
  EXPECT_EQ(must(home.store().db.integer("SELECT count(*) FROM vectors")), 1);
}

}  // namespace
}  // namespace keepstone
