#include "facts/annotate.h"

#include "support/properties.h"

// The cases are model-labelled.

namespace keepstone {
namespace {

using Texts = std::vector<std::string>;

Annotation of(std::string_view text) { return annotate({.text = std::string(text)}); }

Texts mentions(std::string_view text) {
  Texts found;
  for (const auto& [name, sort] : of(text).mentions)
    found.push_back(fmt("{}: {}", name, kEntitySortNames[std::to_underlying(sort)]));
  return found;
}

Texts edges(std::string_view text, std::string_view speaker = "") {
  Texts found;
  for (const auto& [from, relation, to] : annotate({std::string(text), std::string(speaker)}).edges)
    found.push_back(fmt("{} {} {}", from.empty() ? "owner" : from, relation, to));
  return found;
}

Importance importance(std::string_view text) {
  return likely_importance({.text = std::string(text)}, of(text));
}

TEST(Annotate, NamesAreWholeAndHaveSorts) {
  EXPECT_EQ(mentions("I adopted a greyhound called Biscuit."), Texts{"Biscuit: animal"});
  EXPECT_EQ(mentions("Ana Kovac works at Acme Ltd in Zürich."),
            (Texts{"Ana Kovac: person", "Acme Ltd: organisation", "Zürich: place"}));
  EXPECT_EQ(mentions("I took Dr. Osei to the Museum of Modern Art."),
            (Texts{"Dr. Osei: person", "Museum of Modern Art: organisation"}));
  EXPECT_EQ(mentions("I finished \"The Left Hand of Darkness\" in May."),
            Texts{"The Left Hand of Darkness: thing"});
  EXPECT_EQ(mentions("I write C++ and Node.js for a project called Heron."),
            (Texts{"C++: thing", "Node.js: thing", "Heron: project"}));
}

TEST(Annotate, VocativesOpeningWordsAndDatesAreNotNames) {
  for (const char* text : {"Thanks, Mel! I swim on Mondays in June.", "Running clears my head.",
                           "Nature is where I rest.", "I had a great time, Jon!", "I LOVE soup."})
    EXPECT_EQ(mentions(text), Texts{}) << text;
}

TEST(Annotate, EdgesStartAtTheSpeakerOrANamedSubject) {
  EXPECT_EQ(edges("I work as a nurse in Leeds."),
            (Texts{"owner works as nurse", "owner works in Leeds"}));
  EXPECT_EQ(edges("My sister Ana plays the cello.", "Mira"),
            (Texts{"Mira has sister Ana", "Ana plays cello"}));
  EXPECT_EQ(edges("Ana lives in Graz and works at Siemens."),
            (Texts{"Ana lives in Graz", "Ana works at Siemens"}));
  EXPECT_EQ(edges("I have two cats, Miso and Tofu."),
            (Texts{"owner has pet Miso", "owner has pet Tofu"}));
  EXPECT_EQ(edges("We use Postgres 16 in this repo."), Texts{"owner uses Postgres"});
  EXPECT_EQ(edges("The user lives in Berlin."), Texts{"owner lives in Berlin"});
  EXPECT_EQ(edges("I lived in Oslo."), Texts{"owner lived in Oslo"});
}

TEST(Annotate, WhatIsDeniedPlannedOrSomebodyElsesMakesNoEdge) {
  for (const char* text :
       {"I don't live in Paris.", "I no longer work at Siemens.", "I have never visited Rome.",
        "I'm planning to move to Lisbon.", "I will work at Siemens.", "I'm moving to Lisbon.",
        "I wish I lived in Paris.", "I used to work at Siemens.", "My sister lives in Vienna.",
        "A friend of Ana lives in Graz.", "I want to adopt a dog called Rex."})
    EXPECT_EQ(edges(text), Texts{}) << text;
}

TEST(Annotate, ConceptsAreWhatCouldHeadAPage) {
  EXPECT_EQ(of("I love pottery and camping.").concepts, (Texts{"pottery", "camping"}));
  EXPECT_EQ(of("I joined a support group and a pottery class.").concepts,
            (Texts{"support group", "pottery"}));
  EXPECT_EQ(of("I baked two chocolate cakes.").concepts, Texts{"cake"});
  EXPECT_EQ(of("I had a great time and found a way to enjoy the little things in life.").concepts,
            Texts{});
}

TEST(Annotate, TopicsAndSalience) {
  const std::vector<std::pair<std::string_view, Topic>> cases = {
      {"I live in Leeds.", Topic::identity},      {"My sister Ana plays the cello.", Topic::people},
      {"I work as a nurse.", Topic::work},        {"I am allergic to walnuts.", Topic::health},
      {"I plan to run a marathon.", Topic::goal}, {"I swim every morning.", Topic::habit},
      {"I prefer tabs.", Topic::preference},      {"I bought a tandem.", Topic::belonging},
      {"I went to Rome in June.", Topic::event},  {"I felt lonely all week.", Topic::feeling}};
  for (const auto& [text, topic] : cases) EXPECT_EQ(of(text).topic, topic) << text;
  EXPECT_GT(of("I married Ana in Graz last June.").salience, of("I made some soup.").salience);
}

TEST(Annotate, TheMainClauseGivesTheTopic) {
  const std::vector<std::pair<std::string_view, Topic>> cases = {
      {"I adopted a kitten in May.", Topic::event},
      {"I took Ana to the opera, which she loves.", Topic::event},
      {"I bought tickets for the ferry.", Topic::event},
      {"We are working on a chess engine.", Topic::work},
      {"I am left-handed.", Topic::identity},
      {"I don't eat meat.", Topic::habit}};
  for (const auto& [text, topic] : cases) EXPECT_EQ(of(text).topic, topic) << text;
}

TEST(Annotate, LifeEventsOutrankTraitsAndTraitsOutrankOutings) {
  const std::vector<Texts> ranks = {
      {"My father died.", "We lost our cat.", "I got promoted!", "I opened a small bakery."},
      {"I am dyslexic.", "I have two daughters.", "I work as a nurse."},
      {"I went bowling with Ana in Graz on Friday.", "My phone died.", "I almost got married.",
       "We adopted a new policy.", "We moved to Postgres.", "I opened the shop at nine."}};
  for (std::size_t rank = 1; rank < ranks.size(); ++rank) {
    for (const std::string& higher : ranks[rank - 1]) {
      for (const std::string& lower : ranks[rank])
        EXPECT_GT(of(higher).salience, of(lower).salience + 10) << higher << ' ' << lower;
    }
  }
}

TEST(Annotate, OneThingHasOneConcept) {
  EXPECT_THAT(of("I love gaming.").concepts, testing::SizeIs(1));
  EXPECT_EQ(of("I love gaming.").concepts, of("I collect video games.").concepts);
  for (const char* text : {"I love hiking.", "We hiked on Sunday.", "I went for a hike."})
    EXPECT_EQ(of(text).concepts, Texts{"hiking"}) << text;
  EXPECT_EQ(of("I ran out of milk.").concepts, Texts{"milk"});
  EXPECT_EQ(edges("My furry friend Rex snores."), Texts{"owner has pet Rex"});
}

TEST(Annotate, WhatPassesIsTemporaryAndWhatMustNotBeForgottenIsImportant) {
  EXPECT_EQ(importance("I am allergic to penicillin."), Importance::important);
  EXPECT_EQ(importance("I work as a nurse in Leeds."), Importance::important);
  EXPECT_EQ(importance("I have a cold today."), Importance::temporary);
  EXPECT_EQ(importance("I bought a tandem today."), Importance::normal);
  EXPECT_EQ(importance("I like cold showers."), Importance::normal);
}

TEST(Annotate, ShortNames) {
  EXPECT_TRUE(is_short_for("Ana", "Ana Kovac"));
  EXPECT_TRUE(is_short_for("Mel", "Melanie"));
  EXPECT_TRUE(is_short_for("Bob Osei", "Robert Osei"));
  EXPECT_FALSE(is_short_for("Ana", "Ana"));
  EXPECT_FALSE(is_short_for("Ana Kovac", "Ana"));
  EXPECT_FALSE(is_short_for("Ana Novak", "Ana Kovac"));
  EXPECT_FALSE(is_short_for("Paul", "Paula"));
  EXPECT_FALSE(is_short_for("Ana", "Anastasia"));
  EXPECT_FALSE(is_short_for("", "Ana"));
}

PROPERTY(Annotate, EveryNameIsInTheTextAndEveryEdgeEndsAtSomethingListed) {
  const std::string text =
      *text_made_of({"I ",  "my ",     "sister ", "dog ", "Ana", "Graz ", "live ",    "in ",
                     "is ", "called ", "of ",     "and ", "'s ", "n't ",  "gonna ",   "\"",
                     "“",   "”",       "'",       ". ",   ", ",  "-",     " ",        "é",
                     "北",  "\xff",    "7",       "$",    "C++", "love ", "pottery ", "\n"});
  const Annotation annotation = annotate({text, "Mira"});
  RC_ASSERT(annotation.salience >= 0 && annotation.salience <= 100);
  for (const Mention& mention : annotation.mentions)
    RC_ASSERT(!mention.name.empty() && text.contains(mention.name));
  for (const Edge& edge : annotation.edges) {
    RC_ASSERT(edge.from == "Mira" || text.contains(edge.from));
    RC_ASSERT(std::ranges::contains(annotation.mentions, edge.to, &Mention::name) ||
              std::ranges::contains(annotation.concepts, edge.to));
  }
}

TEST(Annotate, AHugeTextGivesASmallAnnotation) {
  std::string text;
  for (int i = 0; text.size() < 100'000; ++i) text += fmt("I met Ana{} Kovac and ", i);
  const Annotation annotation = of(text);
  EXPECT_LE(annotation.mentions.size(), 12U);
  EXPECT_LE(annotation.edges.size(), 8U);
  EXPECT_EQ(of(std::string(100'000, 'a')).concepts, Texts{});
}

}  // namespace
}  // namespace keepstone
