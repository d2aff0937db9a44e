#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "base/regex.h"
#include "support/replicas.h"
#include "wiki/edit.h"
#include "wiki/health.h"
#include "wiki/markup.h"
#include "wiki/rendering.h"
#include "wiki/upkeep.h"

namespace keepstone {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Not;

struct Told {
  std::string on = "2026-03-04";
  std::string speaker;
  Annotation about;
  std::vector<Ref> refs;
  Privacy privacy = Privacy::private_;
};

Annotation about_dog() { return {.mentions = {{"Biscuit", EntitySort::animal}}}; }

class TestWiki : public TestMind {
 public:
  using TestMind::TestMind;

  /// A message, and the quote that consolidation would take from it.
  Id tell(const std::string& text, const Told& told = {}) {
    const Draft said =
        turn(text, {.conversation = told.on, .speaker = told.speaker, .on = told.on});
    Draft fact{.type = name_of(Kind::fact), .refs = told.refs};
    fact.body = {
        .occurred_at = said.body.occurred_at, .actors = said.body.actors, .privacy = told.privacy};
    fact.body.set(field::kText, text);
    fact.body.set(field::kRun, "run");
    set_annotation(fact.body, told.about);
    fact.refs.push_back({RefType::derived_from, record(said)});
    return record(fact);
  }

  std::int64_t rewrite(const Summariser& summarise = {}) {
    return must(rewrite_pages(mind(), {"", "run", summarise}, task));
  }

  std::vector<std::string> names(Scope scope = Scope::owner()) {
    const Transaction snapshot = must(mind().read());
    const Wiki wiki = must(Wiki::open(store(), scope, "", task));
    std::vector<std::string> all;
    for (const WikiPage& page : wiki.pages()) all.push_back(page.name);
    return all;
  }

  /// Every version of it, oldest first.
  std::vector<std::string> versions(const std::string& name, Scope scope = Scope::owner()) {
    const Transaction snapshot = must(mind().read());
    const Wiki wiki = must(Wiki::open(store(), scope, "", task));
    const WikiPage& page = *must(wiki.get(name));
    std::vector<std::string> all;
    for (const PageVersion& version : must(wiki.versions_of(page)))
      all.push_back(must(render_page(wiki, page, version)).markdown);
    return all;
  }

  std::string show(const std::string& name) { return versions(name).back(); }

  std::string everything(Scope scope = Scope::owner()) {
    std::string text;
    for (const std::string& name : names(scope)) text += name + join(versions(name, scope), "\n");
    return text;
  }

  WikiHealth health(Scope scope = Scope::owner()) {
    const Transaction snapshot = must(mind().read());
    return must(examine_wiki(must(Wiki::open(store(), scope, "", task)), scope, task));
  }

  void strike(const std::string& name, const std::string& words) {
    const std::string page = show(name);
    std::vector<std::string_view> lines = lines_of(page);
    std::erase_if(lines, [&](std::string_view line) { return line.contains(words); });
    must(edit_page(mind(), {name, join(lines, "\n")}, task));
  }

  void change(const EntityChange& change) {
    must(mind().write(task, [&](Recorder& log) { return record_entity_change(log, change); }));
  }
};

TEST(Wiki, StrikesAndRestoresOfTwoDevicesBothHold) {
  TestWiki a;
  a.tell("Biscuit hates rain.", {.about = about_dog()});
  const Id snow = a.tell("Biscuit loves snow.", {.about = about_dog()});
  a.tell("Biscuit eats socks.", {.about = about_dog()});
  a.rewrite();
  const auto layout_in = [](TestWiki& w) {
    const Transaction snapshot = must(w.mind().read());
    const Wiki wiki = must(Wiki::open(w.store(), Scope::owner(), "", w.task));
    return must(must(read_layout(w.store(), must(wiki.get("Biscuit"))->layout)));
  };
  const std::string whole = a.show("Biscuit");
  a.strike("Biscuit", "socks");
  PageLayout unaware = layout_in(a);
  must(edit_page(a.mind(), {"Biscuit", whole}, a.task));
  a.strike("Biscuit", "rain");

  // A copy is another writer. It records what it would have without the last two edits.
  TestWiki b(seeded_effects(2));
  copy_mind(a, b);
  b.record(draft_of(unaware, "run"));
  EXPECT_THAT(b.show("Biscuit"), AllOf(Not(HasSubstr("rain")), HasSubstr("socks")));

  unaware.struck.push_back(snow);
  b.record(draft_of(unaware, ""));
  b.tell("Biscuit chases bees.", {.about = about_dog()});
  b.rewrite();
  EXPECT_THAT(b.show("Biscuit"), AllOf(Not(HasSubstr("rain")), Not(HasSubstr("snow")),
                                       HasSubstr("socks"), HasSubstr("bees")));
}

TEST(Wiki, AQuoteHasItsSpeakerDateLinksAndCitation) {
  TestWiki w;
  const Id id = w.tell("I adopted Biscuit.", {.speaker = "Mira", .about = about_dog()});
  w.tell("Biscuit hates rain.", {.on = "2026-03-05", .about = about_dog()});
  w.rewrite();

  EXPECT_THAT(w.names(), ElementsAre("Profile", "2026-03", "2026-W10", "2026-03-04", "2026-03-05",
                                     "Biscuit", "Mira"));
  EXPECT_THAT(w.show("Mira"),
              HasSubstr(fmt("- “I adopted [[Biscuit]].” — Mira, [[2026-03-04|4 March 2026]] [{}]",
                            id.brief())));
  EXPECT_THAT(w.show("Profile"), AllOf(HasSubstr("hates rain"), Not(HasSubstr("adopted"))));
}

TEST(Wiki, OnlyAffectedPagesGetANewVersion) {
  TestWiki w;
  w.tell("I teach geology.", {.speaker = "Mira"});
  w.tell("I keep bees.", {.on = "2026-05-01", .speaker = "Tom"});
  EXPECT_EQ(w.rewrite(), 4);
  EXPECT_EQ(w.rewrite(), 0);

  w.tell("I sell honey.", {.on = "2026-07-01", .speaker = "Tom"});
  EXPECT_EQ(w.rewrite(), 2);
  EXPECT_THAT(w.versions("Tom"), ElementsAre(Not(HasSubstr("honey")), HasSubstr("honey")));
  EXPECT_EQ(w.versions("Mira").size(), 1U);
}

TEST(Wiki, ChangesDisputesAndRepeatsAreToldAsSuch) {
  TestWiki w;
  const Id old = w.tell("I live in Lisbon.", {.on = "2023-01-02"});
  const Id home =
      w.tell("I moved to Porto.", {.on = "2025-06-01", .refs = {{RefType::supersedes, old}}});
  w.tell("My home is Porto.", {.refs = {{RefType::restates, home}}});
  const Id one = w.tell("I was born in May.");
  w.tell("I was born in June.", {.refs = {{RefType::contests, one}}});
  w.rewrite();

  EXPECT_THAT(w.show("What changed"),
              AllOf(HasSubstr("2 January 2023]], **no longer true** since 1 June 2025"),
                    HasSubstr("moved to Porto"), HasSubstr("said 2 times")));
  EXPECT_THAT(w.show("What is contested"), AllOf(HasSubstr("May.”"), HasSubstr("June.”")));
  EXPECT_THAT(w.show("Profile"), HasSubstr("## Contested"));
  EXPECT_THAT(w.everything(), Not(HasSubstr("My home is")));
}

TEST(Wiki, ConceptsAndPatternsNeedMoreThanOneConversation) {
  TestWiki w;
  for (const char* text : {"I throw pottery.", "Pottery calms me down.", "My pottery cracked."})
    w.tell(text, {.speaker = "Mira", .about = {.concepts = {"pottery"}}});
  w.rewrite();
  EXPECT_THAT(w.names(), Not(Contains("Pottery")));

  for (const auto& [on, text] : {std::pair("2026-03-05", "I fire pottery in a kiln."),
                                 {"2026-03-06", "A new kiln came for the pottery shed."},
                                 {"2026-03-07", "Pottery waits while my kiln cools."}}) {
    w.tell(text, {.on = on, .speaker = "Tom", .about = {.concepts = {"pottery", "kiln"}}});
  }
  w.rewrite();
  EXPECT_THAT(w.show("Common ground"), HasSubstr("## [[Pottery]]: [[Mira]] and [[Tom]]"));
  EXPECT_THAT(w.show("What goes together"), HasSubstr("## [[Pottery]] and Kiln"));
  EXPECT_THAT(w.names(), Not(Contains("Kiln")));
  EXPECT_THAT(w.show("2026-W10"), HasSubstr("## [[Pottery]]"));
}

TEST(Wiki, AFullSectionPrefersVarietyAndAPluralNamesItsPage) {
  TestWiki w;
  const auto habit = [&](const char* text, const char* on, const char* noun, int salience) {
    w.tell(text, {on, "Mira", {.topic = Topic::habit, .salience = salience, .concepts = {noun}}});
  };
  habit("I keep bees.", "2026-03-01", "bee", 60);
  habit("My bees swarm in May.", "2026-03-02", "bee", 60);
  habit("I feed sugar to the bees.", "2026-03-03", "bee", 60);
  habit("Wild bees visit daily.", "2026-03-04", "bee", 60);
  habit("I count bees at dawn.", "2026-03-05", "bee", 60);
  habit("I row on Sundays.", "2026-03-06", "rowing", 55);
  w.rewrite();
  EXPECT_THAT(w.names(), Contains("Bees"));
  EXPECT_THAT(w.show("Mira"), AllOf(HasSubstr("**[[Bees]]:**"), HasSubstr("I row")));
}

TEST(Wiki, ForgettingAMessageTakesItFromEveryVersionAndEveryName) {
  TestWiki w;
  const Annotation friend_{.mentions = {{"Zanzibar", EntitySort::person}},
                           .edges = {{"", "has friend", "Zanzibar"}}};
  const Id secret = w.tell("My friend is Zanzibar.", {.about = friend_});
  w.tell("I keep bees.");
  w.rewrite();
  w.tell("I sell honey.");
  w.rewrite();
  EXPECT_THAT(w.show("Profile"), HasSubstr("**Has friend [[Zanzibar]]:**"));

  w.forget(w.item(secret).envelope.targets(RefType::derived_from));

  EXPECT_THAT(w.everything(), AllOf(HasSubstr("bees"), Not(HasSubstr("Zanzibar"))));
  EXPECT_THAT(w.problems(), testing::IsEmpty());
}

TEST(Wiki, AStruckSentenceStaysOffThroughRewritingRenamingAndRebuilding) {
  TestWiki w;
  w.tell("Biscuit bit the vet.", {.about = about_dog()});
  w.tell("Biscuit is a greyhound.", {.about = about_dog()});
  w.rewrite();
  const std::string original = w.show("Biscuit");
  w.strike("Biscuit", "vet");
  must(edit_page(w.mind(), {"Biscuit", "Needs a coat."}, w.task));
  EXPECT_EQ(w.rewrite(), 0);

  w.change({EntityChange::Action::rename, "Biscuit", "Sir Biscuit"});
  w.tell("Biscuit sleeps all day.", {.about = about_dog()});
  w.rewrite();
  w.rebuild();

  EXPECT_THAT(w.names(), AllOf(Contains("Sir Biscuit"), Not(Contains("Biscuit"))));
  EXPECT_THAT(
      w.show("Sir Biscuit"),
      AllOf(HasSubstr("sleeps"), HasSubstr("## Notes\n\nNeeds a coat."), Not(HasSubstr("vet"))));
  EXPECT_THAT(w.versions("Sir Biscuit").front(), HasSubstr("vet"));
  EXPECT_THAT(w.show("Profile"), HasSubstr("vet"));
  EXPECT_EQ(must(edit_page(w.mind(), {"Sir Biscuit", original}, w.task)).restored, 1);
  EXPECT_EQ(w.rewrite(), 0);
  EXPECT_THAT(w.show("Sir Biscuit"), HasSubstr("vet"));
}

TEST(Wiki, ASummaryIsAskedForOnceAndStandsOnlyWithAllOfItsFacts) {
  TestWiki w;
  const Id bees = w.tell("I keep bees.", {.on = ""});
  w.tell("I sell honey.", {.on = "", .privacy = Privacy::public_});
  w.tell("I make candles.", {.on = "", .privacy = Privacy::public_});
  int asked = 0;
  const Summariser model = [&](std::string_view /*title*/, std::span<const Item> facts) {
    ++asked;
    Summary summary{"An apiarist.", "scripted", 0.9F};
    for (const Item& fact : facts) summary.facts.push_back(fact.id());
    return std::optional(summary);
  };
  w.rewrite(model);
  w.tell("I own a ladder.", {.on = ""});
  w.rewrite(model);

  EXPECT_EQ(asked, 1);
  EXPECT_THAT(w.show("Profile"), HasSubstr("**In short:** An apiarist."));
  EXPECT_THAT(w.everything(Scope::automatic(Privacy::public_)),
              AllOf(HasSubstr("honey"), Not(HasSubstr("apiarist"))));
  EXPECT_EQ(must(edit_page(w.mind(), {"Profile", w.show("Profile")}, w.task)).struck, 0);
  w.forget({bees});
  EXPECT_THAT(w.everything(), Not(HasSubstr("apiarist")));
  EXPECT_FALSE(bytes_under(w.files.home).contains("apiarist"));
}

TEST(Wiki, AModelThatFailsCostsOnlyTheSummaries) {
  TestWiki w;
  for (const char* text : {"I keep bees.", "I sell honey.", "I make candles."}) w.tell(text);
  EXPECT_GT(w.rewrite([](auto&&...) { return fail(Errc::unreachable, "It is down."); }), 0);
  EXPECT_THAT(w.task.notices, Contains(HasSubstr("no summary")));
}

TEST(Wiki, FactsWithNoRoomElsewhereGetAPageAndKeepIt) {
  TestWiki w;
  std::vector<Id> ids;
  must(w.mind().write(w.task, [&](Recorder& log) -> Result<void> {
    for (int n = 0; n < 250; ++n) {
      Draft fact{.type = name_of(Kind::fact)};
      fact.body.set(field::kText, fmt("Shelf{} holds jar{}.", n, n));
      ids.push_back(TRY(log.record(fact)).envelope.id);
    }
    return {};
  }));
  w.rewrite();
  EXPECT_THAT(w.names(), IsSupersetOf({"Other facts 1", "Other facts 3"}));
  EXPECT_EQ(w.health().on_a_page, 250);
  w.forget({ids.front()});
  EXPECT_EQ(w.rewrite(), 1);
}

TEST(Calendar, AWeekBelongsToTheYearOfItsThursday) {
  EXPECT_EQ(calendar_page(PageSort::week, noon_on("2021-01-02")).subject.name, "2020-W53");
  EXPECT_EQ(calendar_page(PageSort::week, noon_on("2024-12-31")).subject.name, "2025-W01");
}

TEST(Markup, ANameLosesOnlyAnEndingThatAFileWouldRepeat) {
  EXPECT_EQ(safe_page_name("Notes.MD"), "Notes MD");
  EXPECT_EQ(safe_page_name("Notes.ｍｄ"), "Notes.ｍｄ");
}

TEST(Markup, CodeAndAttachmentsAreNoLinks) {
  EXPECT_THAT(
      links_in("~~~sh\n[[ -f a ]]\n~~~\n[[Roses]] ``[[b]]`` ![[song.flac]] ![[Books.base]]\n"
               "````\n```\n[[c]]\n```\n````\n[[Tulips]]"),
      ElementsAre("Roses", "Tulips"));
}

TEST(Markup, ALongLineOfOddTextIsReadInOnePass) {
  constexpr std::size_t kLong = 300'000;
  EXPECT_EQ(escape_markdown(std::string(kLong, '1') + std::string(kLong, '.')).size(),
            (2 * kLong) + 1);
  const std::string unclosed = join(std::vector<std::string_view>(kLong, "[[]"), " ");
  EXPECT_TRUE(unescape_markdown(unclosed) == unclosed);
}

std::string hostile_text() {
  const std::vector<std::string> pieces = {
      "[[",           "]]",     "\n# ",     "\n- ", "<b>", "`",       "\\",         "|",
      "[0123456789]", "[a](b)", "http://a", "“",    "”",   " — ",     "!",          "%%",
      "**",           "../",    " ",        "Ana",  "Aná", "Profile", "2026-03-04", "tea"};
  return join(*rc::gen::nonEmpty(rc::gen::resize(
                  6, rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(pieces)))),
              "");
}

RC_GTEST_PROP(Markup, EscapedTextReadsTheSameAndHoldsNoMarkup, ()) {
  static const Regex kMarkup(R"((?:\A|[^\\])(?:\\\\)*[\[\]<#`*]|\n|[^\\]://)");
  const std::string line = one_line(hostile_text());
  RC_ASSERT(unescape_markdown(escape_markdown(line)) == line);
  RC_ASSERT(!kMarkup.find(escape_markdown(line)));
  const std::string name = safe_page_name(line);
  RC_ASSERT(safe_page_name(name) == name);
  RC_ASSERT(links_in(wiki_link(name, line)) == std::vector{name});
}

RC_GTEST_PROP(Wiki, WhateverIsRememberedEachCallerHasAWholeWikiOfWhatTheyMaySee, ()) {
  TestWiki w;
  for (int n = *rc::gen::inRange(1, 8); n > 0; --n) {
    const std::string name = *rc::gen::element<std::string>("Ana", "Profile", "x" + hostile_text());
    const Privacy privacy =
        *rc::gen::element(Privacy::restricted, Privacy::private_, Privacy::public_);
    w.tell(fmt("{}{} is {}{}", hostile_text(), name, name_of(privacy), n),
           {.on = *rc::gen::element<std::string>("", "2026-03-04", "2026-03-05"),
            .speaker = *rc::gen::element<std::string>("", "Tom", one_line(name)),
            .about = {.mentions = {{name, EntitySort::person}}, .edges = {{"", "knows", name}}},
            .privacy = privacy});
  }
  w.rewrite();
  RC_ASSERT(w.rewrite() == 0);
  const Scope stranger = Scope::automatic(Privacy::public_);
  RC_ASSERT(!w.everything(Scope::everything()).contains("restricted"));
  RC_ASSERT(!w.everything(stranger).contains("private"));
  for (const Scope scope : {Scope::owner(), stranger}) {
    const WikiHealth health = w.health(scope);
    RC_ASSERT(health.missing == 0);
    RC_ASSERT(health.broken_links.empty());
  }
  std::set<std::string> seen;
  for (const std::string& name : w.names()) {
    RC_ASSERT(seen.insert(folded_name(name)).second);
    const PageEdited same = must(edit_page(w.mind(), {name, w.show(name)}, w.task));
    RC_ASSERT(same.struck + same.corrected == 0);
    RC_ASSERT(!same.has_new_notes);
  }
}

}  // namespace
}  // namespace keepstone
