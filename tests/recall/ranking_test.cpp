#include "recall/language.h"
#include "support/test_mind.h"

// In each story the wanted text comes last, so that a tie would go against it.

namespace keepstone {
namespace {

std::string best(TestMind& home, const std::string& query, const Wish& wish = {}) {
  return std::string(home.ask(query, wish).hits.at(0).item.text());
}

TEST(Ranking, AnAnswerIsFoundByTheWordsOfItsQuestionAndOtherNeighboursAreNot) {
  TestMind home;
  home.say({"Good morning.", "What was the game called?", "Go Fish.", "I see."});
  EXPECT_THAT(home.recall("game"),
              testing::UnorderedElementsAre("What was the game called?", "Go Fish."));
}

TEST(Ranking, WordsInNearbyTurnsCountEvenWhenConversationsInterleave) {
  TestMind home;
  home.say({"kiln one"}, "a");
  home.say({"stoneware"}, "b");
  home.say({"something else"}, "c");
  home.say({"kiln two"}, "b");
  EXPECT_EQ(best(home, "stoneware kiln"), "kiln two");
}

TEST(Ranking, ARestrictedNeighbourDoesNotSwayWhatOthersSee) {
  TestMind home;
  home.record(turn("what is the diagnosis?", {.privacy = Privacy::restricted}));
  home.record(turn("see the clinic", {}));
  const auto around = [&](Scope scope) {
    for (const Hit& hit : home.ask("diagnosis clinic", {}, scope).hits) {
      if (hit.item.text() == "see the clinic") return hit.closeness.coverage_around;
    }
    return 0.F;
  };
  EXPECT_FLOAT_EQ(around(Scope::everything()), 1);
  EXPECT_FLOAT_EQ(around(Scope::owner()), 0.5);
  EXPECT_THAT(home.recall("diagnosis"), IsEmpty());
}

TEST(Ranking, TheSpeakerWhoIsAskedAboutComesFirst) {
  TestMind home;
  home.record(turn("Mira, the kayak is red", {.conversation = "a", .speaker = "Jonas Berg"}));
  home.record(turn("Jonas, the kayak is blue", {.conversation = "b", .speaker = "Mira Lind"}));
  EXPECT_THAT(best(home, "Mira's kayak"), HasSubstr("blue"));
  EXPECT_THAT(best(home, "jonas kayak"), HasSubstr("red"));
  EXPECT_EQ(home.inquire("What is Mira's kayak like?").query.topic, "What is kayak like?");
  EXPECT_EQ(home.inquire("Who is Mira?").query.topic, "Who is Mira?");
}

TEST(Ranking, AThingOrARestrictedNameIsNoSpeaker) {
  TestMind home;
  home.record(turn("hello", {.speaker = "Bill"}));
  const Id hidden = home.record(turn("hello", {.speaker = "Mira", .privacy = Privacy::restricted}));
  EXPECT_THAT(home.inquire("how much are my bills, Mira").query.speakers, IsEmpty());
  home.record(turn("hello", {.speaker = "May Chen"}));
  EXPECT_THAT(home.inquire("may I see what was said in May").query.speakers, IsEmpty());
  home.forget({hidden});
  home.record(turn("hello", {.speaker = "Mira"}));
  EXPECT_EQ(home.inquire("what did bill tell Mira").query.speakers.size(), 2U);
}

TEST(Ranking, IMeansTheUserAndYouTheAssistant) {
  TestMind home;
  home.record(turn("the wine from rioja", {.conversation = "a", .role = "assistant"}));
  home.record(turn("the wine from tokaj", {.conversation = "d", .speaker = "Jonas"}));
  home.record(turn("the wine from douro", {.conversation = "b"}));
  home.record(turn("the wine from mosel", {.conversation = "c", .role = "tool"}));
  EXPECT_THAT(best(home, "can you tell me the wine I like"), HasSubstr("douro"));
  EXPECT_EQ(home.inquire("remind me what wine you suggested").query.about, Role::assistant);
}

TEST(Ranking, ADateInTheQueryFindsWhatThousandsOfBetterMatchesWouldHide) {
  TestMind home;
  home.say(std::vector<std::string>(2000, "kiln kiln"));
  home.record(turn("at length, the new kiln came", {.conversation = "b", .on = "2026-04-10"}));
  for (const char* query : {"kiln last spring", "kiln in April", "kiln on 10 April 2026"})
    EXPECT_THAT(best(home, query), HasSubstr("new kiln")) << query;
  EXPECT_EQ(best(home, "kiln last year"), "kiln kiln");
}

TEST(Ranking, ADateInAMessageCountsFromWhenItWasSaid) {
  TestMind home;
  home.record(turn("the ferry sank last week", {.conversation = "a", .on = "2025-09-01"}));
  home.record(turn("the ferry sank last year", {.conversation = "b", .on = "2025-09-01"}));
  EXPECT_THAT(best(home, "the ferry in 2024"), HasSubstr("last year"));
}

TEST(Ranking, AQueryThatIsOnlyADateGivesWhatWasSaidThen) {
  TestMind home;
  home.record(turn("we talk too much", {.conversation = "a", .on = "2026-06-10"}));
  home.record(turn("the roof leaks", {.conversation = "b", .on = "2026-06-16"}));
  EXPECT_THAT(home.recall("what did we talk about yesterday?"), ElementsAre("the roof leaks"));
  home.say({"signed 2023-01-10, ends 2025-03-05"}, "c");
  EXPECT_THAT(home.recall("2025-03-05"), ElementsAre(HasSubstr("signed")));
}

TEST(Ranking, PlansForTodayDoNotFavourWhatWasSaidToday) {
  TestMind home;
  EXPECT_FALSE(home.inquire("what should I cook tonight").query.looks_back);
  EXPECT_TRUE(home.inquire("what did I cook today").query.looks_back);
}

TEST(Ranking, TheKindOfAnswerThatIsAskedForComesFirst) {
  TestMind home;
  for (const char* text : {"bought nice hens", "bought twelve hens", "bought hens yesterday",
                           "bought from Okafor hens"})
    home.say({text}, text);
  EXPECT_EQ(best(home, "how many hens to buy"), "bought twelve hens");
  EXPECT_EQ(best(home, "when were hens bought"), "bought hens yesterday");
}

TEST(Profiles, RecentPutsANewerWeakerMatchFirst) {
  TestMind home;
  home.record(turn("boiler", {.conversation = "a", .on = "2024-01-01"}));
  home.record(turn("the boiler is still making noises", {.conversation = "b", .on = "2026-06-15"}));
  EXPECT_EQ(best(home, "boiler"), "boiler");
  EXPECT_THAT(best(home, "boiler", {.profile = Profile::recent}), HasSubstr("noises"));
}

TEST(Profiles, ImportantPutsACriticalWeakerMatchFirst) {
  TestMind home;
  home.remember({.text = "walnut cake"});
  home.remember({.text = "a walnut sends her to hospital", .importance = Importance::critical});
  home.say(std::vector<std::string>(20, "filler"));
  EXPECT_EQ(best(home, "walnut cake"), "walnut cake");
  EXPECT_THAT(best(home, "walnut cake", {.profile = Profile::important}), HasSubstr("hospital"));
}

TEST(Profiles, ConnectedPutsWhatIsCitedFirstUntilTheCitationsAreForgotten) {
  TestMind home;
  home.say({"boiler"}, "a");
  const Id cited = home.say({"boiler making noises"}, "b").front();
  const std::vector<Id> facts = {home.remember({.text = "One.", .from = {cited.text()}}),
                                 home.remember({.text = "Two.", .from = {cited.text()}})};
  EXPECT_EQ(best(home, "boiler"), "boiler");
  EXPECT_THAT(best(home, "boiler", {.profile = Profile::connected}), HasSubstr("noises"));
  home.forget(facts);
  EXPECT_EQ(best(home, "boiler", {.profile = Profile::connected}), "boiler");
}

TEST(Profiles, UseOutlivesARebuildButNotItsItem) {
  TestMind home;
  home.say({"boiler one"}, "a");
  const Id opened = home.say({"boiler two"}, "b").front();
  home.mind().note_use(home.item(opened).row.position);
  {
    const FileLock writer = must(FileLock::acquire(home.files.lock()));
    home.mind().save_uses();
    EXPECT_EQ(best(home, "boiler"), "boiler one");
  }
  home.mind().save_uses();
  home.rebuild();
  EXPECT_EQ(best(home, "boiler"), "boiler two");
  home.forget({opened});
  EXPECT_EQ(must(home.store().db.integer("SELECT count(*) FROM uses")), 0);
}

TEST(Language, IsToldFromProseAndNotFromCode) {
  EXPECT_EQ(language_of("What was the name of that café in München?"), Language::english);
  for (const char* text : {"Wir haben das Dach für den Winter repariert.", "我五月要去北京出差",
                           "Je ne sais pas pour le moment.", "Завтра едем на дачу"})
    EXPECT_EQ(language_of(text), Language::other) << text;
  EXPECT_EQ(language_of("int x = parse(argv[1]); 🎉"), Language::unknown);
}

}  // namespace
}  // namespace keepstone
