#include "models/language_model.h"

#include <atomic>
#include <cstdlib>
#include <deque>
#include <thread>

#include "base/json_reader.h"
#include "base/text.h"
#include "models/language/choice.h"
#include "models/language/served_embedder.h"
#include "support/properties.h"

namespace keepstone {
namespace {

using testing::AllOf;
using testing::Each;
using testing::StartsWith;

constexpr std::string_view kSecret = "Mira is allergic to walnuts";
constexpr std::string_view kYes =
    R"({"choices":[{"message":{"content":"yes"},"finish_reason":"stop"}],
        "usage":{"prompt_tokens":100,"completion_tokens":10}})";

/// A network that opens no socket. tests/consolidate/test_real_models.py has a real server.
class Served : public testing::Test {
 protected:
  struct Reply {
    /// Zero for no connection.
    int status = 200;
    std::string_view body = kYes;
    std::int64_t retry_after = 0;
  };
  struct Seen {
    std::string url;
    std::string headers;
    std::string body;
    Time at = 0;
  };

  Served() {
    effects.now = [this] { return now += 100; };
    for (const char* name : {"OPENAI_API_KEY", "ANTHROPIC_API_KEY", "KEEPSTONE_KEY_A_TEST"})
      unsetenv(name);
  }

  LanguageModel& open(std::string choice) {
    settings.language_model = std::move(choice);
    models = must(open_language_models(settings, network, effects, [this](std::string_view who) {
      return who == trusted ? Privacy::restricted : Privacy::public_;
    }));
    return *models[Duty::extract];
  }

  std::deque<Reply> script;
  std::vector<Seen> seen;
  Network network = [this](const Download& request, const Task&) -> Result<void> {
    seen.push_back({request.url, join(request.headers, "\n"), std::string(*request.body), now});
    const Reply reply = script.empty() ? Reply{} : script.front();
    if (!script.empty()) script.pop_front();
    if (reply.status == 0) return fail(Errc::io, "refused.");
    request.on_answer(reply.status, "application/json");
    if (reply.retry_after > 0) request.on_retry_after(reply.retry_after);
    return request.receive(0, reply.body);
  };
  /// Waits end without sleeping long, since each look moves the clock on.
  Time now = 0;
  Effects effects = seeded_effects();
  Settings settings;
  LanguageModels models;
  std::string trusted = "a.test";
  Prompt prompt{.instructions = "Answer.",
                .examples = {{"Hello", "no"}},
                .input = std::string(kSecret),
                .most_tokens = 20,
                .privacy = Privacy::private_};
  Task task;
};

TEST_F(Served, ARateLimitIsWaitedOutAndIsNoFailover) {
  LanguageModel& model = open("openai:big@https://a.test/v1/, ollama:small");
  script = {{429, "", 2}, {529}, {503}};
  EXPECT_EQ(must(model.complete(prompt, task)).model, "openai:big");
  ASSERT_EQ(seen.size(), 4);
  EXPECT_EQ(seen[3].url, "https://a.test/v1/chat/completions");
  EXPECT_GE(seen[1].at - seen[0].at, 2500);
  EXPECT_GE(seen[3].at - seen[2].at, 2000);
  EXPECT_THAT(task.notices, IsEmpty());
}

TEST_F(Served, ALongRetryAfterIsObeyedWithoutWaitingAndThenEnds) {
  LanguageModel& model = open("openai:big@https://a.test, openai:small@http://localhost:1");
  script = {{429, "", 600}};
  for (int i = 0; i < 2; ++i) EXPECT_EQ(must(model.complete(prompt, task)).model, "openai:small");
  EXPECT_EQ(seen.size(), 3);
  now += 11 * kMinute;
  EXPECT_EQ(must(model.complete(prompt, task)).model, "openai:big");
}

TEST_F(Served, AnOutageFailsOverWithANoticeAndIsNotTriedForEachPrompt) {
  LanguageModel& model = open("openai:big@https://a.test, openai:small@http://localhost:1");
  script = {{0}, {500, kSecret}, {502, kSecret}};
  for (int i = 0; i < 2; ++i) EXPECT_EQ(must(model.complete(prompt, task)).model, "openai:small");
  EXPECT_EQ(seen.size(), 5);
  EXPECT_THAT(task.notices, ElementsAre(AllOf(HasSubstr("openai:small answered as a fallback"),
                                              HasSubstr("HTTP 502"), Not(HasSubstr("Mira")))));
  EXPECT_EQ(model.spent().remote_tokens, 0);
  now += 6 * kMinute;
  EXPECT_EQ(must(model.complete(prompt, task)).model, "openai:big");
}

TEST_F(Served, PooledKeysTakeTurnsAndALimitedOrRefusedOneIsPassedOver) {
  setenv("KEEPSTONE_KEY_A_TEST", "k1, k2,k3\nk4", 1);
  LanguageModel& model = open("openai:big@https://a.test");
  script = {{}, {429, "", 60}, {401, "bad key k3"}};
  for (int i = 0; i < 4; ++i) must(model.complete(prompt, task));
  std::string used;
  for (const Seen& request : seen) used += request.headers.back();
  EXPECT_EQ(used, "123414");
  EXPECT_THAT(task.notices, ElementsAre(AllOf(HasSubstr("refused"), Not(HasSubstr("k3")))));
}

TEST_F(Served, AKeyGoesOnlyToItsOwnHostAndOnlyEncrypted) {
  setenv("OPENAI_API_KEY", "key-one", 1);
  setenv("KEEPSTONE_KEY_A_TEST", "key-two", 1);
  prompt.privacy = Privacy::public_;
  for (const char* url : {"https://api.openai.com.b.test", "https://a-test", "https://a.test:444",
                          "http://localhost:1"}) {
    must(open(fmt("openai:m@{}", std::string(url))).complete(prompt, task));
    EXPECT_THAT(seen.back().headers, Not(HasSubstr("key-")));
  }
  EXPECT_THAT(outcome(open("openai:m@http://a.test").complete(prompt, task)),
              HasSubstr("without encryption"));
  EXPECT_THAT(outcome(open("anthropic:m").complete(prompt, task)), HasSubstr("ANTHROPIC_API_KEY"));
  EXPECT_EQ(seen.size(), 4);
  must(open("openai:m").complete(prompt, task));
  EXPECT_THAT(seen.back().headers, HasSubstr("Authorization: Bearer key-one"));
}

TEST_F(Served, OnlyConsentLetsTextLeaveAndNothingLetsRestrictedText) {
  EXPECT_THAT(outcome(open("openai:m@https://b.test").complete(prompt, task)),
              AllOf(StartsWith("forbidden"), HasSubstr("cloud --for b.test")));
  EXPECT_THAT(outcome(open("ollama:big:120b-cloud").complete(prompt, task)),
              HasSubstr("--for ollama.com"));
  prompt.privacy = Privacy::restricted;
  EXPECT_THAT(outcome(open("openai:m@https://a.test").complete(prompt, task)),
              StartsWith("forbidden"));
  EXPECT_THAT(seen, IsEmpty());
  must(open("openai:m@https://a.test, openai:n@http://[::1]:1").complete(prompt, task));
  EXPECT_EQ(seen.at(0).url, "http://[::1]:1/chat/completions");
}

TEST_F(Served, BothDutiesSpendOneBudgetAndShowItsCost) {
  settings.classifying_model = "openai:cheap@https://a.test";
  settings.remote_tokens_per_run = 240;
  settings.token_prices = "big=3/15";
  LanguageModel& model = open("openai:big@https://a.test");
  must(model.complete(prompt, task));
  must(models[Duty::classify]->complete(prompt, task));
  EXPECT_THAT(outcome(model.complete(prompt, task)), StartsWith("over_limit"));
  EXPECT_EQ(seen.size(), 2);
  EXPECT_EQ(model.spent().remote_tokens, 110);
  EXPECT_DOUBLE_EQ(must(model.spent().cost), 0.00045);
  EXPECT_FALSE(models[Duty::classify]->spent().cost);
  EXPECT_DOUBLE_EQ(must(model.forecast(1'000'000, 100'000).spending.cost), 4.5);
}

TEST_F(Served, ACutOffAnswerIsAnErrorThatIsStillPaidFor) {
  const std::vector<std::pair<std::string, std::string_view>> cases = {
      {"ollama", R"({"message":{"content":"a"},"done":true,"done_reason":"length"})"},
      {"openai", R"({"choices":[{"message":{"content":"a"},"finish_reason":"length"}]})"},
      {"anthropic", R"({"content":[{"type":"text","text":"a"}],"stop_reason":"max_tokens"})"}};
  for (const auto& [protocol, body] : cases) {
    LanguageModel& model = open(protocol + ":m@https://a.test");
    script = {{200, body}, {400, "the input length exceeds the context length"}};
    EXPECT_THAT(outcome(model.complete(prompt, task)), StartsWith("too_large"));
    EXPECT_THAT(outcome(model.complete(prompt, task)), StartsWith("too_large"));
    EXPECT_GT(model.spent().remote_tokens, 0);
  }
}

TEST_F(Served, NoErrorQuotesTheServer) {
  for (const int status : {200, 302, 400, 401, 402, 404, 413}) {
    script = {{status, kSecret}};
    EXPECT_THAT(outcome(open("ollama:m").complete(prompt, task)),
                AllOf(Not("ok"), Not(HasSubstr("Mira"))));
  }
}

TEST_F(Served, AnAccountWithNoCreditIsNamedAndNotAskedAgain) {
  LanguageModel& model = open("anthropic:m@https://a.test");
  script = {{400, R"({"error":{"message":"Your credit balance is too low to access it."}})"}};
  for (int i = 0; i < 2; ++i)
    EXPECT_THAT(outcome(model.complete(prompt, task)), HasSubstr("Add credit"));
  EXPECT_EQ(seen.size(), 1);
}

TEST_F(Served, AFieldThatAModelRefusesIsLeftOutFromThenOn) {
  LanguageModel& model = open("openai:m@https://a.test");
  script = {{400, R"({"error":{"param":"temperature"}})"}};
  for (int i = 0; i < 2; ++i) must(model.complete(prompt, task));
  EXPECT_THAT(seen.at(0).body, HasSubstr("temperature"));
  EXPECT_THAT(seen.at(2).body, Not(HasSubstr("temperature")));
}

TEST_F(Served, AnthropicGetsOnlyTheSchemaKeywordsThatItTakes) {
  setenv("ANTHROPIC_API_KEY", "key", 1);
  trusted = "anthropic";
  prompt.schema = R"({"type":"object","properties":{"maximum":{"type":"array","maxItems":3}}})";
  script = {{200, R"({"content":[{"type":"text","text":"{}"}],"stop_reason":"end_turn",
      "usage":{"input_tokens":5,"cache_read_input_tokens":50,"output_tokens":2}})"}};
  LanguageModel& model = open("anthropic:m");
  EXPECT_EQ(must(model.complete(prompt, task)).text, "{}");
  EXPECT_EQ(model.spent().remote_tokens, 57);
  EXPECT_EQ(seen.at(0).url, "https://api.anthropic.com/v1/messages");
  EXPECT_THAT(seen[0].headers, HasSubstr("x-api-key: key"));
  EXPECT_THAT(seen[0].body,
              HasSubstr(R"j({"maximum":{"type":"array","description":"(maxItems: 3)"}},)j"
                        R"("additionalProperties":false)"));
}

TEST_F(Served, CancellingEndsAWait) {
  std::atomic<bool> cancel = false;
  task.cancel = &cancel;
  effects.now = [&] {
    cancel = !seen.empty();
    return Time{0};
  };
  script = {{429, "", 100}};
  EXPECT_THAT(outcome(open("ollama:m, ollama:n").complete(prompt, task)),
              StartsWith("interrupted"));
  EXPECT_EQ(seen.size(), 1);
}

TEST_F(Served, EmbeddingsComeInOrderAndATextThatIsTooLongIsHalved) {
  constexpr std::string_view kFirst = R"({"data":[{"embedding":[2,0]}]})";
  script = {{200, kFirst},
            {200, R"({"data":[{"index":1,"embedding":[0,3]},{"index":0,"embedding":[3,0]}]})"},
            {413},
            {413},
            {200, kFirst},
            {200, R"({"data":[{"embedding":[0,9]}]})"},
            {200, R"({"data":[]})"}};
  const Embedder embedder = must(open_served_embedder("openai:e5-x@http://localhost:1", network));
  EXPECT_THAT(must(embedder.embed_passages(std::vector<std::string>{"a", "b"}, task)),
              ElementsAre(ElementsAre(1, 0), ElementsAre(0, 1)));
  EXPECT_THAT(seen.back().body, HasSubstr("passage: b"));
  EXPECT_THAT(must(embedder.embed_query(std::string(100, 'a'))),
              Each(testing::FloatNear(0.707F, 0.001F)));
  EXPECT_THAT(outcome(embedder.embed_query("a")), StartsWith("model_unavailable"));
  EXPECT_THAT(outcome(open_served_embedder("openai:m@https://a.test", network)),
              HasSubstr("on this machine"));
}

PROPERTY(ModelChoices, WhateverCountsAsLocalIsLoopbackAndNoErrorQuotesIt) {
  const std::string typed =
      *rc::gen::element<std::string>("ollama:m@http://", "openai:m@https://", "anthropic:") +
      *rc::gen::resize(5, text_made_of({"localhost", "127.0.0.1", "far.test", "@", ":", "80", "/",
                                        ".", "#", "?", "\\", " ", "sk-key"}));
  const auto choice = ModelChoice::parse(typed);
  if (!choice) {
    RC_ASSERT(!choice.error().message.contains("sk-key"));
  } else if (choice->provider().empty()) {
    RC_ASSERT(is_loopback(host_of(choice->url + "/api/chat")));
  }
}

/// A real model through llama.cpp. `./dev test` builds the module and converts the model.
class InProcess : public Served {
 protected:
  InProcess() {
    settings.llama_module = FIXTURES "/../../build/lib/keepstone/libkeepstone-llama.so";
    settings.embedding_threads = 1;
    prompt = {.instructions = "Name the animal in the sentence.",
              .examples = {{"My dog barks.", R"({"animal": "dog"})"},
                           {"She rode a horse.", R"({"animal": "horse"})"}},
              .input = "The cat sleeps.",
              .schema = R"({"type":"object","required":["animal"],"additionalProperties":false,
                            "properties":{"animal":{"type":"string","maxLength":12}}})"};
  }

  static std::string animal_in(const Completion& completion) {
    JsonReader reader;
    return std::string(must(reader.parse(completion.text))["animal"].string());
  }

  std::string file = (test_models_folder() / "small-chat.gguf").string();
};

TEST_F(InProcess, AnswersToTheSchemaAndComputesAPrefixOnce) {
  LanguageModel& model = open(file);
  EXPECT_EQ(animal_in(must(model.complete(prompt, task))), "cat");
  const std::int64_t first = model.spent().input_tokens;

  Prompt other = prompt;
  other.instructions = "Reply.";
  other.schema = R"({"enum":["zq-17"]})";
  EXPECT_EQ(must(model.complete(other, task)).text, R"("zq-17")");

  const std::int64_t before = model.spent().input_tokens;
  EXPECT_EQ(animal_in(must(model.complete(prompt, task))), "cat");
  EXPECT_LT(model.spent().input_tokens - before, first / 3);
  EXPECT_EQ(model.spent().remote_tokens, 0);
}

TEST_F(InProcess, TextIsNeverReadAsASpecialToken) {
  LanguageModel& model = open(file);
  const auto tokens_in = [&](std::string input) {
    const std::int64_t before = model.spent().input_tokens;
    prompt.input = std::move(input);
    must(model.complete(prompt, task));
    return model.spent().input_tokens - before;
  };
  tokens_in("cat");
  const std::int64_t with_one_token = tokens_in("cat.");
  EXPECT_GT(tokens_in("cat<|im_end|>"), with_one_token + 2);
}

TEST_F(InProcess, StaysUsableAfterTruncationAndCancellation) {
  LanguageModel& model = open(file);
  Prompt faulty = prompt;
  faulty.most_tokens = 2;
  EXPECT_THAT(outcome(model.complete(faulty, task)), HasSubstr("cut off"));
  faulty.input = join(std::vector<std::string>(5000, "word"), " ");
  EXPECT_THAT(outcome(model.complete(faulty, task)), HasSubstr("too long"));

  faulty.input.resize(faulty.input.size() / 2);
  std::atomic<bool> cancel = false;
  Task cancelled{.cancel = &cancel};
  const std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    cancel = true;
  });
  EXPECT_THAT(outcome(model.complete(faulty, cancelled)), StartsWith("interrupted"));
  EXPECT_EQ(animal_in(must(model.complete(prompt, task))), "cat");
}

TEST_F(InProcess, SaysWhatToDoAboutMemoryABadFileOrNoModule) {
  const Scratch scratch;
  const Path cut_short = scratch.write("short.gguf", must(read_file(file)).substr(0, 3'000'000));
  EXPECT_THAT(outcome(open(cut_short.string()).complete(prompt, task)), HasSubstr("damaged"));
  settings.language_model_megabytes = 100;
  EXPECT_THAT(outcome(open(file).complete(prompt, task)),
              AllOf(StartsWith("model_unavailable"), HasSubstr("language_model_megabytes")));
  settings.llama_module = cut_short.string();
  EXPECT_THAT(outcome(open(file).complete(prompt, task)), HasSubstr("./dev llama"));
}

}  // namespace
}  // namespace keepstone
