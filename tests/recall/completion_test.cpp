#include "recall/completion.h"

#include <future>

#include "memory/classification.h"
#include "memory/shared_caches.h"
#include "support/properties.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

/// Empty if the query is left as it is.
std::string offered(Mind& mind, std::string_view query, Scope scope = Scope::owner()) {
  return must(complete(mind, scope, query)).word.value_or(CountedWord{}).spelling;
}

void give_class(Mind& mind, const Id& id, Privacy privacy) {
  Task task;
  must(classify(mind, {.ids = {id.text()}, .scope = Scope::everything()}, privacy, false, task));
}

/// Reads every item again for each question.
std::string offered_slowly(TestMind& home, const std::string& start, Scope scope) {
  Analyzer& analyzer = home.store().analyzer;
  const Token typed = analyzer.tokens(start).back();
  std::map<std::string, int> counts;
  for (const Item& item : home.items()) {
    if (!scope.allows(item.body.privacy)) continue;
    for (const Token& token : analyzer.tokens(item.text())) {
      if (token.term == typed.term) return "";
      const std::string word = fold_accents(token.range.of(item.text()));
      if (word.starts_with(fold_accents(start))) ++counts[word];
    }
  }
  if (counts.empty() || typed.is_stop_word) return "";
  return std::ranges::max_element(counts, {}, [](const auto& word) { return word.second; })->first;
}

TEST(Completion, AgreesWithReadingEverythingAgainWhileAnotherConnectionChangesTheMind) {
  const std::vector<std::string> words = {
      "grey ",  "greyhound ", "Greyhounds ", "green, ",  "grève ",       "GREVE ",      "cafe ",
      "Café. ", "caftan ",    "there ",      "thermal-", "thermo_Greet", "“greenHouse”"};
  const std::vector<std::string> starts = {"gr",    "GRÉ", "grev", "grey",
                                           "greyh", "caf", "the",  "ther"};
  TestMind home;
  Mind reader = home.open_again();
  std::vector<Id> ids;
  EXPECT_TRUE(rc::check([&] {
    const int action = ids.size() < 2 ? 0 : *rc::gen::element(0, 0, 1, 1, 2);
    const Privacy privacy =
        *rc::gen::element(Privacy::restricted, Privacy::private_, Privacy::public_);
    if (action == 0) {
      ids.push_back(
          home.record(turn(*rc::gen::resize(4, text_made_of(words)), {.privacy = privacy})));
    } else if (const Id id = *rc::gen::elementOf(ids); action == 1) {
      give_class(home.mind(), id, privacy);
    } else {
      home.forget({id});
      std::erase(ids, id);
    }
    for (const Scope scope : {Scope::owner(), Scope::everything()}) {
      for (const std::string& start : starts)
        RC_ASSERT(fold_accents(offered(reader, start, scope)) ==
                  offered_slowly(home, start, scope));
    }
  }));
}

TEST(Completion, FinishesOnlyALastWordThatIsUnfinished) {
  TestMind home;
  home.say({"Our greyhound ran to Zürich, then to Zürich again", "zurich theory houses parseConfig",
            "b2b housework"});
  EXPECT_EQ(offered(home.mind(), "our GREYH"), "greyhound");
  EXPECT_EQ(offered(home.mind(), "zur"), "Zürich");
  EXPECT_EQ(offered(home.mind(), "parse_con"), "parseConfig");
  for (const char* query :
       {"greyh ", "greyh?", "greyh ran", "g", "b2", "the", "house", "hous", "xy", ""})
    EXPECT_EQ(offered(home.mind(), query), "") << query;
}

TEST(Vocabulary, IsSharedBetweenConnectionsAndLetsGoOfErasedWordsAtTheNextRead) {
  TestMind home;
  const std::vector<Id> ids = home.say({"greyhound", "kiln"});
  Mind other = home.open_again();
  EXPECT_EQ(other.caches().vocabulary.size(), 0U);
  EXPECT_EQ(offered(home.mind(), "greyh"), "greyhound");
  EXPECT_EQ(other.caches().vocabulary.size(), 2U);

  home.forget({ids[0]});
  must(home.mind().read());
  EXPECT_EQ(other.caches().vocabulary.size(), 0U);
  EXPECT_EQ(offered(other, "greyh"), "");
  EXPECT_EQ(offered(other, "kil"), "kiln");
}

TEST(Vocabulary, ReadsOnlyWhatIsNewAndOutlastsAFactsReplacement) {
  TestMind home;
  const Id old = home.remember({.text = "I live in Lisbon."});
  // It takes in one item at a reading, so it knows an older one only by having kept it.
  Vocabulary vocabulary({.items = 1});
  const auto knows = [&](std::string_view start) {
    const Transaction snapshot = must(home.mind().read());
    return must(vocabulary.commonest(home.store(), Scope::owner(), start)).has_value();
  };
  EXPECT_TRUE(knows("lisb"));
  home.remember({.text = "I live in Porto.", .supersedes = {old.text()}});
  EXPECT_TRUE(knows("port") && knows("lisb"));
  home.rebuild();
  EXPECT_TRUE(knows("port"));
  EXPECT_FALSE(knows("lisb"));
}

TEST(Vocabulary, KeepsToItsLimitsByTheNewestWordsAndNeverCutsOne) {
  TestMind home;
  home.say({"oldest", "middle muddled", "newest"});
  const Transaction snapshot = must(home.mind().read());
  const auto known_within = [&](Vocabulary::Limits limits) {
    Vocabulary vocabulary(limits);
    std::vector<std::string> known;
    for (const char* start : {"ol", "mi", "mu", "ne"}) {
      if (const auto word = must(vocabulary.commonest(home.store(), Scope::owner(), start)))
        known.push_back(word->spelling);
    }
    return known;
  };
  EXPECT_THAT(known_within({.items = 2}), ElementsAre("middle", "muddled", "newest"));
  EXPECT_THAT(known_within({.bytes = 17}), ElementsAre("middle", "newest"));
  EXPECT_THAT(known_within({.spellings = 1}), ElementsAre("newest"));
}

TEST(Vocabulary, AReaderWithAnOldSnapshotCannotBringBackARestrictedWord) {
  TestMind home;
  const Id id = home.say({"greyhound"}).front();
  Mind slow = home.open_again();
  {
    const Transaction snapshot = must(slow.read());
    give_class(home.mind(), id, Privacy::restricted);
    EXPECT_TRUE(must(slow.caches().vocabulary.commonest(slow.store(), Scope::owner(), "greyh")));
  }
  EXPECT_EQ(offered(home.mind(), "greyh"), "");
  EXPECT_EQ(offered(home.mind(), "greyh", Scope::everything()), "greyhound");
}

TEST(Vocabulary, CountsEachItemOnceWhenThreadsCatchUpTogether) {
  TestMind home;
  home.say({"greyhound"});
  const auto type = [](Mind mind) {
    for (int i = 0; i < 200; ++i) EXPECT_EQ(offered(mind, "greyh"), "greyhound");
  };
  auto one = std::async(std::launch::async, type, home.open_again());
  auto two = std::async(std::launch::async, type, home.open_again());
  for (int i = 0; i < 9; ++i) home.say({"greyhound"});
  one.get();
  two.get();
  EXPECT_EQ(must(must(complete(home.mind(), Scope::owner(), "greyh")).word).count, 10);
}

}  // namespace
}  // namespace keepstone
