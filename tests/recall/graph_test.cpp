#include <set>

#include "facts/procedure.h"
#include "memory/annotation.h"
#include "memory/entities.h"
#include "recall/context.h"
#include "support/properties.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

using testing::Contains;
using testing::Not;

/// Facts are recorded as they would have been decided, so that nothing here rests on the deciding.
struct Known {
  std::vector<std::string> mentions;
  std::string speaker;
  std::string on = "2026-01-01";
  Privacy privacy = Privacy::private_;
  std::string project;
  std::vector<Ref> refs;
  /// The message that it was distilled from, and the model that worded it.
  std::optional<Id> from;
  std::string model;
};

Id know(TestMind& home, const std::string& text, const Known& known = {}) {
  Draft draft{.type = "fact",
              .body = {.occurred_at = noon_on(known.on),
                       .project = known.project,
                       .privacy = known.privacy},
              .refs = known.refs};
  draft.body.set(field::kText, text);
  if (!known.speaker.empty()) draft.body.actors.push_back(known.speaker);
  Annotation annotation;
  for (const std::string& name : known.mentions) annotation.mentions.push_back({name});
  set_annotation(draft.body, annotation);
  if (known.from) {
    draft.refs.push_back({RefType::derived_from, *known.from});
    draft.body.set(field::kRun, "1");
    draft.body.set(field::kModel, known.model);
    if (const std::size_t at = home.item(*known.from).text().find(text); at != std::string::npos)
      draft.body.set(field::kCited, fmt("{}-{}", at, at + text.size()));
  }
  return home.record(std::move(draft));
}

Id said_on(TestMind& home, const std::string& day, const std::string& text) {
  return home.record(turn(text, {.conversation = day, .on = day}));
}

void rule(TestMind& home, const EntityChange& change) {
  must(home.mind().write(
      home.task, [&](Recorder& recorder) { return record_entity_change(recorder, change); }));
}

std::vector<Id> ids_in(const Answer& answer) {
  std::vector<Id> ids;
  ids.reserve(answer.hits.size());
  for (const Hit& hit : answer.hits) ids.push_back(hit.item.id());
  return ids;
}

std::vector<Id> found(TestMind& home, const std::string& query, Filter filter = {}) {
  filter.without_superseded = !filter.as_of;
  return ids_in(home.ask(query, {.filter = filter}));
}

Context context_text(TestMind& home, const std::string& query, std::int64_t budget = 2000) {
  return compose_context(must(gather_material(home.mind(), Scope::automatic(), home.inquire(query),
                                              {.bar = Bar::asked}, {}, home.task)),
                         {}, budget);
}

TEST(Walk, LeadsFromAFactToThoseAboutWhomItNames) {
  TestMind home;
  const Id sister = know(home, "My sister is Ana.", {.mentions = {"Ana"}});
  const Id moved = know(home, "Ana moved to Graz.", {.mentions = {"Ana", "Graz"}});
  know(home, "Ben moved to Oslo.", {.mentions = {"Ben", "Oslo"}});
  const Answer answer = home.ask("where does my sister live?");
  ASSERT_THAT(ids_in(answer), ElementsAre(sister, moved));
  EXPECT_FALSE(answer.hits[0].remarks.via);
  const Via via = answer.hits[1].remarks.via.value_or(Via{});
  EXPECT_EQ(via.name, "Ana");
  EXPECT_EQ(via.from, sister);
  EXPECT_THAT(context_text(home, "where does my sister live?").text,
              HasSubstr(fmt("via [{}]\n> Ana moved to Graz.", sister.brief())));
}

TEST(Walk, DoesNotPassThroughASpeakerOrAHub) {
  TestMind home;
  const Id sister = know(home, "My sister Ana works at Acme.", {.mentions = {"Ana", "Acme"}});
  know(home, "I like plums.", {.speaker = "Ana"});
  know(home, "Ana is tall.", {.mentions = {"Ana"}});
  for (int i = 0; i < 45; ++i) know(home, fmt("Acme sold {} anvils.", i), {.mentions = {"Acme"}});
  EXPECT_THAT(found(home, "where does my sister live?"), ElementsAre(sister));
}

TEST(Walk, FindsFactsUnderOtherNamesButNotThoseSplitOff) {
  TestMind home;
  know(home, "Bob likes tea.", {.mentions = {"Bob"}});
  const Id job = know(home, "Robert Hale works at the mill.", {.mentions = {"Robert Hale"}});
  const Id other = know(home, "Robert Hale keeps bees.", {.mentions = {"Robert Hale"}});
  EXPECT_THAT(found(home, "Bob"), Not(Contains(job)));
  rule(home, {.name = "Bob", .other = "Robert Hale"});
  EXPECT_THAT(found(home, "what are bob's hobbies"), Contains(other));
  const Answer answer = home.ask("Bob");
  EXPECT_EQ(
      std::ranges::count_if(
          answer.hits,
          [](const Hit& hit) { return hit.remarks.via && hit.remarks.via->name == "Robert Hale"; }),
      2);
  EXPECT_EQ(found(home, "where does Bob work").front(), job);
  rule(home, {.action = EntityChange::Action::split,
              .name = "Robert Hale",
              .other = "Robert Hale Senior",
              .facts = {other}});
  EXPECT_THAT(found(home, "Bob"), testing::AllOf(Contains(job), Not(Contains(other))));
}

/// Facts that each name two of twelve people, of assorted dates, classes and projects.
void know_a_crowd(TestMind& home) {
  for (int i = 0; i < 30; ++i) {
    const std::vector<std::string> pair = {fmt("Ana{}", i % 12), fmt("Ana{}", ((i * i) + 5) % 12)};
    know(home, fmt("{} did deed{} with {}.", pair[0], static_cast<char>('a' + (i % 13)), pair[1]),
         {.mentions = pair,
          .on = i % 3 == 0 ? "2026-01-01" : "2024-01-01",
          .privacy = i % 4 == 0 ? Privacy::restricted : Privacy::private_,
          .project = i % 5 < 3 ? "shop" : ""});
  }
}

void check_any_walk(TestMind& home) {
  const std::string query =
      fmt("who did deed{}", *rc::gen::elementOf(std::string("abcdefghijklm")));
  Wish wish{.count = *rc::gen::element<std::size_t>(1, 2, 3, 10)};
  wish.filter.project = *rc::gen::element<std::string>("", "shop");
  if (*rc::gen::arbitrary<bool>()) wish.filter.as_of = noon_on("2025-01-01");
  const Answer walked = home.ask(query, wish);
  wish.walks_the_graph = false;
  const std::vector<Id> direct = ids_in(home.ask(query, wish));
  const std::vector<Id> ids = ids_in(walked);
  RC_ASSERT(ids.size() <= wish.count && ids.size() >= direct.size());
  RC_ASSERT(std::set(ids.begin(), ids.end()).size() == ids.size());
  RC_ASSERT((direct.empty() ? ids.empty() : ids.front() == direct.front()));
  RC_ASSERT(std::ranges::is_sorted(walked.hits, std::greater(), &Hit::score));
  for (const Hit& hit : walked.hits) {
    const Body& body = hit.item.body;
    RC_ASSERT(body.privacy != Privacy::restricted);
    RC_ASSERT(wish.filter.project.empty() || body.project == "shop");
    RC_ASSERT(!wish.filter.as_of || body.occurred_at < wish.filter.as_of);
    RC_ASSERT(hit.remarks.via.has_value() || std::ranges::contains(direct, hit.item.id()));
  }
}

TEST(Walk, KeepsToScopeFilterAndCountAndLeavesTheBestHitFirst) {
  TestMind home;
  know_a_crowd(home);
  EXPECT_TRUE(home.ask("who did deedb").hits.back().remarks.via);
  EXPECT_TRUE(rc::check([&] { check_any_walk(home); }));
}

TEST(Distilled, AQuoteAndItsMessageTakeOnePlace) {
  TestMind home;
  const Id message =
      home.record(turn("Hi! I keep bees. How are you?", {.speaker = "Mira", .on = "2026-02-03"}));
  const Id quote =
      know(home, "I keep bees.", {.speaker = "Mira", .on = "2026-02-03", .from = message});
  const Answer answer = home.ask("bees");
  ASSERT_THAT(ids_in(answer), ElementsAre(message));
  ASSERT_EQ(answer.hits[0].remarks.stands_for.size(), 1U);
  EXPECT_EQ(answer.hits[0].remarks.stands_for[0].id(), quote);
  EXPECT_THAT(found(home, "bees", {.kind = Kind::fact}), ElementsAre(quote));
  EXPECT_THAT(context_text(home, "bees").sources, ElementsAre(message));

  know(home, "Mira is a beekeeper.",
       {.speaker = "Mira", .on = "2026-02-03", .from = message, .model = "a-model"});
  EXPECT_THAT(context_text(home, "beekeeper").text,
              HasSubstr("2026-02-03 fact, inferred by a model from what its speaker said\n> From "
                        "Mira: Mira is a beekeeper."));
}

class Moved : public testing::Test {
 protected:
  TestMind home;
  Id then =
      said_on(home, "2023-01-01", "I live in Lisbon, and I love to live here. The cat has fleas.");
  Id old =
      know(home, "I live in Lisbon, and I love to live here.", {.on = "2023-01-01", .from = then});
  Id later = said_on(home, "2025-06-01", "We moved to Porto.");
  Id current = know(home, "We moved to Porto.",
                    {.on = "2025-06-01", .refs = {{RefType::supersedes, old}}, .from = later});
};

TEST_F(Moved, TheCurrentValueGoesBeforeTheMessageThatItOutdates) {
  const Answer answer = home.ask("where do I live", {.filter = {.without_superseded = true}});
  ASSERT_THAT(ids_in(answer), ElementsAre(later, then));
  EXPECT_THAT(answer.hits[0].remarks.outdated, IsEmpty());
  ASSERT_EQ(answer.hits[1].remarks.replaced_by.size(), 1U);
  EXPECT_EQ(answer.hits[1].remarks.replaced_by[0].id(), current);
  EXPECT_THAT(
      ids_in(home.ask("where do I live", {.count = 1, .filter = {.without_superseded = true}})),
      ElementsAre(later));
  EXPECT_THAT(found(home, "fleas"), ElementsAre(then));
  EXPECT_THAT(found(home, "where do I live", {.until = noon_on("2024-01-01")}), ElementsAre(then));

  const Context context = context_text(home, "where do I live");
  EXPECT_THAT(context.sources, ElementsAre(current, then));
  EXPECT_THAT(context.text, HasSubstr("2025-06-01 fact, said by the user\n"));
  EXPECT_THAT(context.text, HasSubstr(fmt("user, outdated by [{}]\n", current.brief())));
}

TEST_F(Moved, AtAnEarlierDateNothingWasOutdated) {
  const Answer answer = home.ask("where do I live", {.filter = {.as_of = noon_on("2024-01-01")}});
  ASSERT_THAT(ids_in(answer), ElementsAre(then));
  EXPECT_THAT(answer.hits[0].remarks.outdated, IsEmpty());
}

TEST_F(Moved, ARepeatIsOutdatedWithItsTwinAndAConfirmationChangesNothing) {
  const Id again = said_on(home, "2025-07-01", "Our home is Porto these days.");
  know(home, "Our home is Porto these days.",
       {.on = "2025-07-01", .refs = {{RefType::restates, current}}, .from = again});
  const Id confirmed = know(home, "We moved to Porto.",
                            {.on = "2025-06-01", .refs = {{RefType::supersedes, current}}});
  const auto remarks = [&] {
    return home.ask("these days", {.filter = {.kind = Kind::message}}).hits.at(0).remarks;
  };
  EXPECT_THAT(remarks().outdated, IsEmpty());
  know(home, "I moved to Graz.",
       {.privacy = Privacy::restricted, .refs = {{RefType::supersedes, confirmed}}});
  EXPECT_EQ(remarks().outdated.size(), 1U);
  EXPECT_THAT(remarks().replaced_by, IsEmpty());
  EXPECT_THAT(context_text(home, "where do I live").text, Not(HasSubstr("Graz")));
}

TEST(Contested, AFactComesWithItsRival) {
  TestMind home;
  const Id one = know(home, "My blood type is A.");
  const Id other = know(home, "The lab found group O.", {.refs = {{RefType::contests, one}}});
  EXPECT_EQ(home.ask("blood type").hits.at(0).remarks.rivals.at(0).id(), other);
  const std::string text = context_text(home, "blood type").text;
  EXPECT_THAT(text, HasSubstr(fmt("contested by [{}]\n> My blood type is A.", other.brief())));
  EXPECT_THAT(text, HasSubstr(fmt("contested by [{}]\n> The lab found group O.", one.brief())));
}

TEST(Importance, ACriticalFactNeverFadesAndATemporaryOneDoesWithinDays) {
  const auto loss = [](Importance importance, Time days, Profile profile) {
    TestMind home;
    home.remember({.text = "The gate code is 4471.", .at = home.now, .importance = importance});
    const float fresh = home.ask("gate code", {.profile = profile}).hits.at(0).score;
    home.now += days * kDay;
    return fresh - home.ask("gate code", {.profile = profile}).hits.at(0).score;
  };
  EXPECT_EQ(loss(Importance::critical, 3650, Profile::balanced), 0);
  EXPECT_EQ(loss(Importance::critical, 3650, Profile::recent), 0);
  EXPECT_GT(loss(Importance::temporary, 7, Profile::balanced),
            5 * loss(Importance::normal, 3650, Profile::balanced));
}

TEST(Procedure, ComesWholeOrIsOnlyNamed) {
  TestMind home;
  std::string steps;
  for (int i = 1; i <= 20; ++i) steps += fmt("{}. Turn the valve a little further.\n", i);
  home.remember({.text = steps, .kind = Kind::procedure, .trigger = "bleed the radiators"});
  EXPECT_THAT(context_text(home, "bleed the radiators", 400).text, HasSubstr("> 20. Turn"));
  EXPECT_THAT(context_text(home, "bleed the radiators", kSmallestBudget).text,
              testing::AllOf(HasSubstr("too long"), Not(HasSubstr("valve"))));
}

TEST(Procedure, HasTheStepsOfAListOrOfALine) {
  EXPECT_THAT(steps_in("First:\n1. Tag\n   - sign it\n2) Build\r\n```\n- x\n```\n\nDone."),
              ElementsAre("Tag\n- sign it", "Build\n```\n- x\n```"));
  EXPECT_THAT(steps_in("- Wash\n* Dry\n• Fold\nStep 4: Rest"),
              ElementsAre("Wash", "Dry", "Fold", "Rest"));
  EXPECT_THAT(steps_in("1. Set it to 2. 2. Install 3.1. 3. Wait."),
              ElementsAre("Set it to 2.", "Install 3.1.", "Wait."));
  EXPECT_THAT(steps_in("Do this: (1) mix, (2) bake"), ElementsAre("mix", "bake"));
  EXPECT_THAT(steps_in("Use version 1. It is fine at -5 degrees."), IsEmpty());
}

TEST(Procedure, HasSlotsButCodeHasNone) {
  EXPECT_THAT(slots_in("Tag v{version} for {{ client name }}, mail {user}@{host}, push v{version}"),
              ElementsAre("version", "client name", "user", "host"));
  EXPECT_THAT(
      slots_in(R"(${HOME} {} {a,b} {"a": 1} { x } HEAD@{u} %{code} \begin{table} ${{ env }} {0})"),
      IsEmpty());
  EXPECT_EQ(filled("{a} {{a}} {b} ${a}", {{"a", "{b}"}}), "{b} {b} {b} ${a}");
}

PROPERTY(Procedure, AnyTextSurvivesBeingRead) {
  const std::string text = *text_made_of({"{", "}", "{a}", "{{b}}", "$", "a", "é", " ", "\n", "1. ",
                                          "2. ", "(1) ", "- ", "```", "Step "});
  RC_ASSERT(filled(text, {}) == text);
  Fields values;
  for (const std::string& slot : slots_in(text)) values[slot] = "#";
  RC_ASSERT(slots_in(filled(text, values)).empty());
  for (const std::string& step : steps_in(text)) RC_ASSERT(is_utf8(step) && !step.empty());
}

}  // namespace
}  // namespace keepstone
