#include "http/chat.h"
#include "http/proxy.h"
#include "http/rate_limit.h"
#include "support/support.h"

namespace keepstone {
namespace {

using namespace std::chrono_literals;

int allowed(RateLimit& limit, const std::string& key, RateLimit::Clock::time_point now) {
  int count = 0;
  while (limit.allows(key, now)) ++count;
  return count;
}

TEST(RateLimit, GivesABurstAndThenTheRateToEachKey) {
  RateLimit limit(10, 20);
  const auto start = RateLimit::Clock::now();
  EXPECT_EQ(allowed(limit, "a", start), 20);
  EXPECT_EQ(allowed(limit, "b", start), 20);
  EXPECT_EQ(allowed(limit, "a", start + 500ms), 5);
  EXPECT_EQ(allowed(limit, "a", start + 1h), 20);
}

TEST(RateLimit, KeysBeyondItsRoomShareABucketUntilOthersRest) {
  RateLimit limit(1, 2);
  const auto start = RateLimit::Clock::now();
  for (std::size_t i = 0; i < RateLimit::kMostKeys; ++i) {
    ASSERT_TRUE(limit.allows(std::to_string(i), start));
  }
  EXPECT_EQ(allowed(limit, "late", start), 2);
  EXPECT_EQ(allowed(limit, "later", start), 0);
  EXPECT_EQ(allowed(limit, "late", start + 5s), 2);
  EXPECT_EQ(allowed(limit, "later", start + 5s), 2);
}

TEST(RelayedAnswer, IsTheSameWhereverTheStreamIsCut) {
  const std::string_view events =
      ": waiting\r\n\r\n"
      "data: {\"model\":\"m\",\"choices\":[{\"index\":0,\"delta\":{\"content\":\"Caf\"}}]}\r\n\r\n"
      "data:{\"choices\":[{\"index\":1,\"delta\":{\"content\":\"another choice\"}}]}\n\n"
      "data: {\"choices\":\r\ndata: "
      "[{\"delta\":{\"content\":\"é\",\"tool_calls\":[{\"id\":\"c\"}]}}]}\r\r"
      "data: {\"choices\":[],\"usage\":{}}\n\n"
      "data: [DONE]\n";
  for (std::size_t cut = 0; cut < events.size(); ++cut) {
    RelayedAnswer completion;
    completion.read_events(events.substr(0, cut));
    EXPECT_FALSE(completion.is_whole());
    completion.read_events(events.substr(cut));
    EXPECT_TRUE(completion.is_whole());
    EXPECT_EQ(completion.answer().text, "Café");
    EXPECT_THAT(completion.answer().tool_call_ids, ElementsAre("c"));
    EXPECT_EQ(completion.model(), "m");
  }
}

TEST(RelayedAnswer, WhatIsNoCompletionIsNotWhole) {
  for (const char* body : {"", "[]", "<html>", "{}", R"({"choices":7})", R"({"choices":[7]})",
                           R"({"error":{},"choices":[{"message":{}}]})"}) {
    RelayedAnswer completion;
    completion.read_whole(body);
    EXPECT_FALSE(completion.is_whole()) << body;
  }
}

TEST(Upstream, IsABaseUrl) {
  EXPECT_EQ(must(upstream_base("http://localhost:11434/")), "http://localhost:11434/v1");
  EXPECT_EQ(must(upstream_base("http://localhost/api/v1/")), "http://localhost/api/v1");
  EXPECT_THAT(outcome(upstream_base("localhost:11434")), HasSubstr("base URL"));
}

}  // namespace
}  // namespace keepstone
