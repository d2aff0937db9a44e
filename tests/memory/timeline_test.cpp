#include "memory/timeline.h"

#include <ctime>

#include "support/properties.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

/// Its clocks go forward at midnight on 2017-10-15, which so has no 00:00.
constexpr const char* kZoneThatSkipsMidnight = "<-03>3<-02>,M10.3.0/0,M2.3.0/0";

class Timeline : public testing::Test {
 protected:
  void SetUp() override {
    use_zone(kZoneThatSkipsMidnight);
    must(home.mind().write(home.task, [&](Recorder& recorder) -> Result<void> {
      for (std::size_t n = 0; n < 90; ++n) TRY(recorder.record(varied_item(n)));
      return {};
    }));
    Draft newer = varied_item(1);
    newer.refs.push_back({RefType::supersedes, home.record(varied_item(2))});
    home.record(newer);
    home.remember({.text = "I keep bees.", .at = start + kDay, .project = "pots"});
    home.forget(home.say({"gone"}));
  }

  void TearDown() override { use_zone("UTC"); }

  [[nodiscard]] Draft varied_item(std::size_t n) const {
    Draft draft =
        turn(fmt("item {}", n), {.conversation = n % 6 == 0 ? "" : fmt("talk {}", n % 7),
                                 .project = std::array{"", "pots", "bees"}[n % 3],
                                 .privacy = n % 11 == 0 ? Privacy::restricted : Privacy::private_});
    draft.type = kKindNames[n % 13 % 3];
    draft.body.set(field::kSource, std::array{"", "chatgpt", "notes", "chatgpt", "mail"}[n % 5]);
    // Whole hours, so that some fall on midnight; and out of order.
    if (n % 8 != 0) draft.body.occurred_at = start + (static_cast<Time>(n * 37 % 101) * kHour);
    return draft;
  }

  [[nodiscard]] Filter some_filter() const {
    const auto some_time = [&]() -> std::optional<Time> {
      if (*rc::gen::element(1, 1, 0) == 1) return std::nullopt;
      return start + (*rc::gen::resize(100, rc::gen::inRange<Time>(0, 101)) * kHour);
    };
    const int kind = *rc::gen::element(-1, -1, -1, 0, 2, 3);
    return {.kind = kind < 0 ? std::nullopt : std::optional(static_cast<Kind>(kind)),
            .project = *rc::gen::element<std::string>("", "", "pots"),
            .source = *rc::gen::element<std::string>("", "", "chatgpt"),
            .since = some_time(),
            .until = some_time()};
  }

  /// What the timeline should count, oldest first, by way of `list`.
  std::vector<Item> listed(Scope scope, Filter filter) {
    filter.without_old_versions = true;
    std::vector<Item> items = home.items(filter);
    std::erase_if(items, [&](const Item& item) {
      return !scope.allows(item.body.privacy) || (!filter.kind && is_knowledge(item.row.kind));
    });
    return items;
  }

  TestMind home;
  Time start = noon_on("2017-10-13") - (12 * kHour);
};

TEST_F(Timeline, CountsForEachDayWhatSinceAndUntilWouldListForIt) {
  EXPECT_TRUE(rc::check([&] {
    const Scope scope = *rc::gen::arbitrary<bool>() ? Scope::owner() : Scope::everything();
    const Filter filter = some_filter();
    Activity expected;
    for (const Item& item : listed(scope, filter)) {
      const std::string source(item.body.field(field::kSource));
      ++expected.total;
      ++expected.sources[source];
      ++expected.projects[item.body.project];
      if (!item.body.occurred_at) ++expected.undated;
      for (Day day = day_of(start); day <= day_of(start) + 6; ++day) {
        const TimeSpan span = Period{day, day}.span();
        if (item.body.occurred_at >= span.first && item.body.occurred_at <= span.last)
          ++expected.days[day][source];
      }
    }
    const Activity found = must(activity_of(home.store(), scope, filter, home.task));
    RC_ASSERT(found.days == expected.days);
    RC_ASSERT(found.sources == expected.sources);
    RC_ASSERT(found.projects == expected.projects);
    RC_ASSERT(std::pair(found.undated, found.total) == std::pair(expected.undated, expected.total));
  }));
}

TEST_F(Timeline, GroupsWhatPassesByConversationTheLatestFirst) {
  EXPECT_TRUE(rc::check([&] {
    const Scope scope = *rc::gen::arbitrary<bool>() ? Scope::owner() : Scope::everything();
    const Filter filter = some_filter();
    std::map<std::string, Position> openers;
    std::map<Position, ConversationPart> expected;
    for (const Item& item : listed(scope, filter)) {
      const std::string conversation(item.body.field(field::kConversation));
      const Position first =
          conversation.empty() ? item.row.position
                               : openers.try_emplace(conversation, item.row.position).first->second;
      ConversationPart& part = expected[first];
      ++part.items;
      if (!part.first_at) part.first_at = item.body.occurred_at;
      if (item.body.occurred_at) part.last_at = item.body.occurred_at;
    }
    const std::vector<ConversationPart> found = must(conversations_of(home.store(), scope, filter));
    RC_ASSERT(found.size() == expected.size());
    Time previous = INT64_MAX;
    for (const ConversationPart& part : found) {
      const ConversationPart& wanted = expected[part.first];
      RC_ASSERT(part.items == wanted.items);
      RC_ASSERT((part.first_at == wanted.first_at && part.last_at == wanted.last_at));
      // The undated were stored years after the others were said.
      RC_ASSERT(part.last_at.value_or(INT64_MAX) <= previous);
      previous = part.last_at.value_or(INT64_MAX);
    }
  }));
}

}  // namespace
}  // namespace keepstone
