#include "facts/relation.h"

#include <fstream>
#include <map>

#include "base/json_reader.h"
#include "support/properties.h"

namespace keepstone {
namespace {

Relation relation_of(const Claim& earlier, const Claim& later,
                     std::optional<float> similarity = {}) {
  return relate(earlier, later, similarity);
}

// The cases are model-labelled, and the rules were written with them in view.
TEST(Relation, FindsMostUpdatesAndRepeatsAndRetiresNoTrueFact) {
  const std::map<std::string_view, Relation> relations = {{"coexists", Relation::coexists},
                                                          {"duplicate", Relation::duplicate},
                                                          {"updates", Relation::updates}};
  std::map<Relation, int> all;
  std::map<Relation, int> right;
  std::ifstream cases(Path(FIXTURES).parent_path() / "facts/updates.jsonl");
  JsonReader reader;
  for (std::string line; std::getline(cases, line);) {
    const JsonValue row = must(reader.parse(line));
    const Relation wanted = relations.at(row["relation"].string());
    const Relation found =
        relation_of({row["earlier"].scalar_text(), row["earlier_speaker"].scalar_text()},
                    {row["later"].scalar_text(), row["later_speaker"].scalar_text()});
    ++all[wanted];
    right[wanted] += found == wanted ? 1 : 0;
    if (!row["needs_world_knowledge"].is_true()) {
      EXPECT_THAT(found, testing::AnyOf(wanted, Relation::coexists)) << line;
    }
  }
  for (const auto& [name, relation] : relations) {
    EXPECT_GE(all[relation], 20) << name;
    EXPECT_GE(right[relation], 0.95 * all[relation]) << name;
  }
}

TEST(Relation, ANearMatchIsARepeatOnlyAboveTheThreshold) {
  const Claim lives{"I live in Lisbon."};
  const Claim resides{"I reside in Lisbon."};
  EXPECT_EQ(relation_of(lives, resides, 0.97F), Relation::duplicate);
  EXPECT_EQ(relation_of(lives, resides, 0.94F), Relation::coexists);
  EXPECT_EQ(relation_of(lives, resides), Relation::coexists);
  EXPECT_EQ(relation_of(lives, {lives.text, "Mira"}, 1), Relation::coexists);
}

TEST(Relation, ANearMatchThatDiffersInAParticularIsNoRepeat) {
  const std::vector<std::pair<std::string, std::string>> pairs = {
      {"It is safe.", "It is not safe."},
      {"I ran 5 km.", "I ran 6 km."},
      {"I met Ana.", "I met Eva."},
      {"I tested 3.1 today.", "I tested 3.10 today."},
      {"I lived in Lisbon.", "I live in Lisbon."},
      {"Alert if x > 5.", "Alert if x < 5."},
      {"The teacher praised the student.", "The student praised the teacher."},
      {"Ich trinke gern einen Kaffee mit Milch.", "Ich trinke keinen Kaffee mit Milch."},
      {"My doctor says that I must always carry an injector on long trips because of walnuts.",
       "My doctor says that I must always carry an injector on long trips because of peanuts."}};
  for (const auto& [earlier, later] : pairs)
    EXPECT_NE(relation_of({earlier}, {later}, 0.99F), Relation::duplicate) << later;
}

rc::Gen<std::string> jumbled_sentence() {
  return rc::gen::resize(
      14,
      text_made_of({"I ",    "my ",   "the ",     "Ana ",   "'s ",        "is ",  "was ", "live ",
                    "in ",   "to ",   "moved ",   "quit ",  "not ",       "now ", "and ", "up ",
                    "5 ",    "May ",  "job ",     "sold ",  "no longer ", "on ",  ", ",   ". ",
                    "have ", "ago ",  "died ",    "a@b.c ", "-",          "北",   "👍",   "gave ",
                    "use ",  "from ", "married ", "pm "}));
}

TEST(Relation, AnEventWithNoSubjectEndsNothing) {
  EXPECT_EQ(relation_of({"Lives in Graz."}, {"Died in March."}), Relation::coexists);
}

TEST(Relation, AWeekdayThatFollowsAnotherWordMayHaveATime) {
  EXPECT_EQ(relation_of({"The flight is on Good Friday at 9:30."},
                        {"The flight is on early Monday at 10:30."}),
            Relation::coexists);
}

PROPERTY(Relation, AnyTextRepeatsItself) {
  const Claim claim{*rc::gen::oneOf(awkward_text(), jumbled_sentence())};
  RC_ASSERT(relation_of(claim, claim) == Relation::duplicate);
}

PROPERTY(Relation, WhatOneSpeakerSaysOfThemselvesLeavesAnothersFactsAlone) {
  const Claim earlier{
      "I " + *rc::gen::element<std::string>("live in Leeds", "smoke", "have 2 jobs"), "Mira"};
  const Claim later{*jumbled_sentence(), "Jon"};
  RC_ASSERT(relation_of(earlier, later, 1) == Relation::coexists);
}

}  // namespace
}  // namespace keepstone
