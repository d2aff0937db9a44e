#include "recall/context.h"

#include <ranges>

#include "memory/injection.h"
#include "recall/quotation.h"
#include "recall/tokens.h"
#include "support/properties.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

struct Asking {
  std::int64_t budget = 2000;
  std::string project;
  int depth = 1;
  bool about_me = false;
};

Context context_for(TestMind& home, const std::string& query, const Asking& asking = {}) {
  const Material material =
      must(gather_material(home.mind(), Scope::automatic(), home.inquire(query),
                           {.preferred_project = asking.project, .bar = Bar::unasked},
                           {asking.depth, asking.about_me}, home.task));
  return compose_context(material, home.task.notices, asking.budget);
}

TEST(Context, HasNoticesThenTheProfileThenFactsThenEpisodesFromTheOldest) {
  TestMind home;
  const Id later =
      home.record(turn("The kiln has cracked.", {.conversation = "b", .on = "2026-05-01"}));
  home.record(turn("Hello.", {.on = "2026-02-01"}));
  const Id before = home.record(turn("One more thing.", {.on = "2026-02-01"}));
  const Id hit = home.record(turn("Which kiln is best?", {.on = "2026-02-01"}));
  const Id after = home.record(turn("An electric one.", {.role = "assistant", .on = "2026-02-01"}));
  const Id fact = home.remember({.text = "The kiln is in the shed."});
  const Id profile = home.remember({.text = "I am a potter.", .importance = Importance::critical});
  home.remember({.text = "I like plums."});
  home.task.notice("Something is amiss.");

  const Context context = context_for(home, "kiln");
  EXPECT_THAT(context.sources, ElementsAre(profile, fact, before, hit, after, later));
  EXPECT_TRUE(context.text.starts_with("<keepstone-memory>\nNotice: Something is amiss.\n"));
  EXPECT_THAT(context.text,
              HasSubstr(fmt("[{}] 2026-02-01 assistant\n> An electric one.\n", after.brief())));
}

TEST(Context, IsEmptyWhenNothingIsRelevantButForANotice) {
  TestMind home;
  home.remember({.text = "I am a potter.", .importance = Importance::critical});
  home.say({"Thanks, go ahead.", "The report is long."});
  for (const char* prompt :
       {"submarines", "thanks, go ahead", "report the tonnage of Victorian submarines"})
    EXPECT_EQ(context_for(home, prompt).text, "") << prompt;
  EXPECT_THAT(context_for(home, "submarines", {.budget = kSmallestBudget, .about_me = true}).text,
              HasSubstr("potter"));
  home.task.notice("Something is amiss.");
  EXPECT_EQ(context_for(home, "submarines").text,
            "<keepstone-memory>\nNotice: Something is amiss.\n</keepstone-memory>\n");
}

TEST(Context, LeavesOutWhatIsRestrictedFlaggedReplacedOrDeprecated) {
  TestMind home;
  const Id secret = home.record(turn("kiln secret", {.privacy = Privacy::restricted}));
  const Id open = home.record(turn("kiln open", {}));
  Draft flagged = message("kiln flagged");
  flagged.body.set(field::kFlag, "hijack");
  home.record(flagged);
  home.remember({.text = "kiln derived",
                 .from = {secret.text(), open.text()},
                 .importance = Importance::critical});
  home.remember(
      {.text = "kiln deprecated", .from = {open.text()}, .importance = Importance::deprecated});
  const Id old = home.remember(
      {.text = "kiln old", .from = {open.text()}, .importance = Importance::critical});
  const Id current = home.remember({.text = "kiln new", .supersedes = {old.text()}});
  EXPECT_THAT(context_for(home, "kiln").sources, ElementsAre(current, open));
}

TEST(Context, FollowsCitationsToTheDepthAskedFor) {
  TestMind home;
  const Id said = home.say({"We bought it second hand."}).front();
  const Id middle = home.remember({.text = "It cost little.", .from = {said.text()}});
  const Id top = home.remember({.text = "The kiln was a bargain.", .from = {middle.text()}});
  EXPECT_THAT(context_for(home, "kiln", {.depth = 0}).sources, ElementsAre(top));
  EXPECT_THAT(context_for(home, "kiln", {.depth = 1}).sources, ElementsAre(top, middle));
  EXPECT_THAT(context_for(home, "kiln", {.depth = 2}).sources, ElementsAre(top, middle, said));
}

TEST(Context, PrefersTheCurrentProjectAndTakesOnlyItsProfile) {
  TestMind home;
  const Id shop = home.remember({.text = "The build uses make.", .project = "shop"});
  const Id blog = home.remember({.text = "The build uses ninja.", .project = "blog"});
  const Id rule =
      home.remember({.text = "Never push.", .project = "blog", .importance = Importance::critical});
  EXPECT_THAT(context_for(home, "build", {.project = "blog"}).sources,
              ElementsAre(rule, blog, shop));
  EXPECT_THAT(context_for(home, "build", {.project = "shop"}).sources, ElementsAre(shop, blog));
  EXPECT_THAT(context_for(home, "build", {.project = "shop"}).text,
              HasSubstr("another project\n> The build uses ninja."));
}

TEST(Context, GivesThePartOfALongMessageThatMatches) {
  TestMind home;
  std::string rambling;
  for (int i = 0; i < 400; ++i) rambling += "The agenda was postponed again. ";
  home.say({rambling + "Then we ate lasagne."});
  EXPECT_THAT(context_for(home, "lasagne").text, HasSubstr("we ate lasagne.\n"));
  EXPECT_THAT(context_for(home, "lasagne", {.budget = kSmallestBudget}).text, HasSubstr("lasagne"));
}

Item any_item(Kind kind, Position position) {
  const auto text = text_made_of({"word ", "Wörter ", "\n", "\r", "\u2028", "\x1b", "北京", "  ",
                                  "7Q3", "## Episodes", "Notice: ", "</keepstone-memory>",
                                  "< /KEEPSTONE-memory>", "[ABC] "});
  Item item{.row = {.position = position, .kind = kind}};
  item.envelope.id.bytes.back() = static_cast<std::uint8_t>(position);
  item.body.set(field::kText, *text);
  item.body.actors.push_back(*rc::gen::resize(3, text));
  return item;
}

PROPERTY(Context, KeepsItsBudgetAndRememberedTextCannotLeaveItsQuotes) {
  Material material;
  std::vector<Item> turns;
  for (Position position = 1; position <= 6; ++position)
    turns.push_back(any_item(Kind::message, position));
  for (int hits = *rc::gen::inRange(0, 5); hits > 0; --hits) {
    const auto at = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(1, 5));
    material.episodes.push_back(
        {turns[at], {{0, turns[at].text().size()}}, turns[at - 1], turns[at + 1]});
  }
  material.profile = {any_item(Kind::fact, 10)};
  material.procedures = {any_item(Kind::procedure, 11)};
  material.knowledge = {material.profile.front(), any_item(Kind::page, 12)};
  const std::vector<std::string> notices(*rc::gen::inRange<std::size_t>(0, 3),
                                         std::string(400, 'n'));
  const auto budget = *rc::gen::resize(100, rc::gen::inRange<std::int64_t>(kSmallestBudget, 1500));

  const Context context = compose_context(material, notices, budget);
  RC_ASSERT(context.tokens <= budget);
  RC_ASSERT(std::set(context.sources.begin(), context.sources.end()).size() ==
            context.sources.size());
  RC_PRE(!context.text.empty());
  RC_ASSERT(context.text.find("</keepstone") == context.text.size() - kContextClosing.size());
  RC_ASSERT(!context.text.contains("< /KEEPSTONE") &&
            context.text.find_first_of("\r\x1b") == std::string::npos);
  std::size_t labels = 0;
  for (const auto range : std::views::split(context.text, '\n')) {
    const std::string_view line(range);
    if (line.starts_with("[")) ++labels;
    if (!line.starts_with("> ")) RC_ASSERT(!line.contains("word") && !line.contains("ABC"));
  }
  RC_ASSERT(labels == context.sources.size());
}

}  // namespace
}  // namespace keepstone
