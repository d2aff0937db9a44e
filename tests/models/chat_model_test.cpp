#include "models/chat_model.h"

#include <atomic>
#include <cstdlib>
#include <deque>
#include <thread>

#include "base/text.h"
#include "models/language/answer_stream.h"
#include "support/properties.h"

namespace keepstone {
namespace {

using testing::AllOf;
using testing::StartsWith;

constexpr std::string_view kHalfSaid =
    "data: {\"choices\":[{\"delta\":{\"content\":\"Mira\"}}]}\n\n";
constexpr std::string_view kAllSaid =
    "data: {\"choices\":[{\"delta\":{\"content\":\"yes\"},\"finish_reason\":\"stop\"}]}\n\n"
    "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":90,\"completion_tokens\":10}}\n\n";

/// Its network opens no socket, and gives a body a byte at a time.
class Chatting : public testing::Test {
 protected:
  struct Reply {
    std::string body;
    int status = 200;
    bool is_dropped = false;
  };

  Chatting() {
    unsetenv(kChatModelVariable);
    effects.now = [this] { return now += 1000; };
    settings.chat_model = "openai:m@http://localhost:1";
    prompt.on_text = [this](std::string_view piece) {
      pieces.emplace_back(piece);
      return pieces.size() < most_pieces;
    };
    chat.emplace([this] { return settings; },
                 [this](const Download& request, const Task&) { return serve(request); }, effects);
  }
  ~Chatting() override { unsetenv(kChatModelVariable); }

  Result<void> serve(const Download& request) {
    requests.push_back(request.url + " " + std::string(request.body.value_or("")));
    const Reply reply = script.empty() ? Reply{std::string(kAllSaid)} : script.front();
    if (!script.empty()) script.pop_front();
    request.on_answer(reply.status, "");
    for (bytes_sent = 0; bytes_sent < reply.body.size(); ++bytes_sent)
      TRY(request.receive(static_cast<std::int64_t>(bytes_sent), {&reply.body[bytes_sent], 1}));
    if (reply.is_dropped) return fail(Errc::io, "reset.");
    return {};
  }

  Result<Completion> turn() {
    pieces.clear();
    const ChatLease model = TRY(chat->lease([this](std::string_view) { return reach; }, task));
    Result<Completion> answer = model->complete(prompt, task);
    calls = model->take_calls();
    EXPECT_EQ(join(pieces, ""), answer ? answer->text : "");
    return answer;
  }

  std::deque<Reply> script;
  std::vector<std::string> requests;
  std::size_t bytes_sent = 0;
  Time now = 0;
  Effects effects = seeded_effects();
  Settings settings;
  Privacy reach = Privacy::private_;
  std::optional<ChatModel> chat;
  Prompt prompt{
      .instructions = "Answer.", .input = "Hello", .most_tokens = 20, .privacy = Privacy::private_};
  std::vector<std::string> pieces;
  std::size_t most_pieces = 1000;
  std::vector<ModelCall> calls;
  std::atomic<bool> cancel = false;
  Task task{.cancel = &cancel};
};

TEST_F(Chatting, EachProtocolStreamsAndIsCounted) {
  const std::vector<std::pair<std::string, std::string>> streams = {
      {"ollama", R"({"message":{"content":"","thinking":"hm"},"done":false}
{"message":{"content":"Zoë"},"done":false}
{"message":{"content":" is in."},"done":false}
{"message":{"content":""},"done":true,"prompt_eval_count":70,"eval_count":7})"},
      {"openai",
       ": keep-alive\r\n\r\n"
       "data:{\"choices\":[{\"delta\":{\"content\":\"Zoë\"},\"finish_reason\":null}]}\r\n\r\n"
       "data: {\"choices\":[{\"delta\":{\"content\":\" is in.\"}}]}\r\n\r\n"
       "data: {\"choices\":[],\"usage\":{\"prompt_tokens\":70,\"completion_tokens\":7}}\r\n\r\n"
       "data: [DONE]\r\n\r\n"},
      {"anthropic", R"(event: message_start
data: {"type":"message_start","message":{"usage":{"input_tokens":20,"cache_read_input_tokens":50}}}

data: {"type":"content_block_delta","delta":{"type":"thinking_delta","thinking":"hm"}}

data: {"type":"content_block_delta","delta":{"type":"text_delta","text":"Zoë"}}

data: {"type":"content_block_delta","delta":{"type":"text_delta","text":" is in."}}

data: {"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":7}}

data: {"type":"message_stop"}
)"}};
  for (const auto& [protocol, body] : streams) {
    settings.chat_model = protocol + ":m@http://localhost:1";
    script = {{body}};
    EXPECT_FALSE(must(turn()).is_cut_off) << protocol;
    EXPECT_THAT(pieces, ElementsAre("Zoë", " is in.")) << protocol;
    EXPECT_THAT(requests.back(), HasSubstr(R"("stream":true)"));
    EXPECT_EQ(calls.at(0).output, "Zoë is in.");
    EXPECT_EQ(calls[0].spent.input_tokens, 70);
    EXPECT_EQ(calls[0].spent.output_tokens, 7);
  }
}

TEST_F(Chatting, AServerThatAnswersWholeOrRefusesStreamOptionsIsUnderstood) {
  script = {
      {"unknown field stream_options", 400},
      {"{\n\"choices\":[{\"message\":{\"content\":\"Mira\"},\n\"finish_reason\":\"length\"}]}"}};
  EXPECT_TRUE(must(turn()).is_cut_off);
  EXPECT_THAT(pieces, ElementsAre("Mira"));
  EXPECT_THAT(requests.at(1), Not(HasSubstr("stream_options")));
  EXPECT_THAT(task.notices, IsEmpty());
}

TEST_F(Chatting, AFallbackAnswersOnlyWhileNothingHasBeenSaid) {
  settings.chat_model += ", openai:other@http://localhost:2";
  const std::string error = "data: {\"error\":{\"message\":\"Mira\"}}\n\n";
  const std::string half(kHalfSaid);
  for (const Reply& broken :
       {Reply{half, 200, true}, Reply{half}, Reply{fmt("{0}{1}{0}", half, error)}}) {
    script = {broken};
    requests.clear();
    task.notices.clear();
    EXPECT_TRUE(must(turn()).is_cut_off);
    EXPECT_THAT(pieces, ElementsAre("Mira"));
    EXPECT_EQ(requests.size(), 1);
    EXPECT_EQ(calls.at(0).outcome, "unreachable");
    EXPECT_THAT(task.notices, ElementsAre(AllOf(HasSubstr("unfinished"), Not(HasSubstr("Mira")))));
  }
  script = {{error}};
  EXPECT_EQ(must(turn()).model, "openai:other");
}

TEST_F(Chatting, AReaderThatHasHadEnoughHangsUp) {
  script = {{join(std::vector(10, kHalfSaid), "")}};
  most_pieces = 2;
  EXPECT_TRUE(must(turn()).is_cut_off);
  EXPECT_EQ(pieces.size(), 2);
  EXPECT_LT(bytes_sent, 2 * kHalfSaid.size());
  EXPECT_EQ(calls.at(0).outcome, "interrupted");
  EXPECT_THAT(task.notices, IsEmpty());
}

TEST_F(Chatting, TheVariableComesBeforeTheSettingsWhichAreReadForEachTurn) {
  settings.chat_model = "none";
  EXPECT_FALSE(chat->is_chosen());
  EXPECT_THAT(outcome(turn()), AllOf(StartsWith("model_unavailable"), HasSubstr("chatmodel")));
  settings.language_model = "openai:usual@http://localhost:1";
  EXPECT_TRUE(chat->is_chosen());
  EXPECT_EQ(must(turn()).model, "openai:usual");
  settings.chat_model = "openai:chatty@http://localhost:1";
  EXPECT_EQ(must(turn()).model, "openai:chatty");

  setenv(kChatModelVariable, "http://localhost:3/v1/", 1);
  requests.clear();
  script = {{"", 404}, {R"({"data":[{"id":"nomic-embed-text"},{"id":"listed"}]})"}};
  EXPECT_THAT(outcome(turn()), HasSubstr("openai:MODEL@http://localhost:3/v1"));
  for (int i = 0; i < 2; ++i) EXPECT_EQ(must(turn()).model, "openai:listed");
  EXPECT_EQ(std::ranges::count(requests, "http://localhost:3/v1/models "), 2);
}

TEST_F(Chatting, AModelThatWasDownIsTriedAgainAtTheNextTurn) {
  script = {{"", 404}};
  EXPECT_THAT(outcome(turn()), StartsWith("model_unavailable"));
  EXPECT_EQ(must(turn()).text, "yes");
}

TEST_F(Chatting, EachTurnHasItsOwnReachAndBudget) {
  const auto everything = [](std::string_view) { return Privacy::restricted; };
  EXPECT_EQ(must(chat->lease({}, task)).reach(), Privacy::restricted);
  settings.chat_model = "openai:m@https://b.test";
  EXPECT_EQ(must(chat->lease({}, task)).reach(), Privacy::public_);
  settings.remote_tokens_per_run = 110;
  {
    const ChatLease model = must(chat->lease(everything, task));
    EXPECT_EQ(model.reach(), Privacy::private_);
    must(model->complete(prompt, task));
    EXPECT_THAT(outcome(model->complete(prompt, task)), StartsWith("over_limit"));
  }
  must(turn());
  reach = Privacy::public_;
  EXPECT_THAT(outcome(turn()), StartsWith("forbidden"));
}

TEST_F(Chatting, ATurnWaitsForTheOneBeforeUntilItIsCancelled) {
  std::optional<ChatLease> first = must(chat->lease({}, task));
  cancel = true;
  EXPECT_THAT(outcome(chat->lease({}, task)), StartsWith("interrupted"));
  cancel = false;
  const std::jthread ending([&] { first.reset(); });
  must(turn());
}

PROPERTY(AnswerStreams, GiveWholeCharactersAndNoThoughtWhereverTheBytesAreCut) {
  const std::string answer =
      *rc::gen::element<std::string>("a", "<", "<thin", "語") +
      *text_made_of({"é", "語", "🙂", " ", "\n", "x", "<think>", "</think>"});
  const std::string written =
      *rc::gen::element<std::string>("", "\n ", "<think>é </thin\n</think>\n\n") + answer;
  AnswerStream out([](std::string_view piece) {
    RC_ASSERT(is_utf8(piece) && !piece.empty());
    return true;
  });
  for (std::size_t at = 0, size = 0; at < written.size(); at += size) {
    size = *rc::gen::inRange<std::size_t>(1, 6);
    out.write(std::string_view(written).substr(at, size));
  }
  out.close();
  RC_ASSERT(out.text() == answer);
}

/// A real model through llama.cpp.
class ChattingInProcess : public Chatting {
 protected:
  ChattingInProcess() {
    settings.llama_module = FIXTURES "/../../build/lib/keepstone/libkeepstone-llama.so";
    settings.embedding_threads = 1;
    settings.chat_model = (test_models_folder() / "small-chat.gguf").string();
    prompt.instructions = "You are a helpful assistant, who answers in one short sentence.";
    prompt.examples = {{"My dog is called Biscuit, and she is a greyhound.", "What a good name."}};
    prompt.input = "What is my dog called?";
    prompt.most_tokens = 12;
  }
};

TEST_F(ChattingInProcess, ATurnComputesOnlyWhatIsNewEvenAfterAnotherKindOfPrompt) {
  const std::string first = must(turn()).text;
  EXPECT_THAT(first, HasSubstr("Biscuit"));
  EXPECT_GT(pieces.size(), 2);
  const std::int64_t whole = calls.at(0).spent.input_tokens;

  const Prompt other{.instructions = "Reply.", .input = "Well?", .schema = R"({"enum":[17]})"};
  EXPECT_EQ(must(must(chat->lease({}, task))->complete(other, task)).text, "17");

  prompt.examples.push_back({prompt.input, first});
  prompt.input = "Say her name again.";
  EXPECT_THAT(must(turn()).text, HasSubstr("Biscuit"));
  EXPECT_LT(calls.at(0).spent.input_tokens, whole / 2);

  prompt.examples = {{"My dog is called Pepper, and she is a greyhound.", "What a good name."}};
  prompt.input = "What is my dog called?";
  EXPECT_THAT(must(turn()).text, HasSubstr("Pepper"));
}

TEST_F(ChattingInProcess, StopsAtOnceWhileReadingOrWritingAndThenAnswersAsUsual) {
  most_pieces = 2;
  EXPECT_TRUE(must(turn()).is_cut_off);
  EXPECT_EQ(calls.at(0).spent.output_tokens, 2);
  most_pieces = 1000;

  const std::string question =
      std::exchange(prompt.input, join(std::vector<std::string>(3500, "word"), " "));
  std::jthread canceller([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
    cancel = true;
  });
  const std::clock_t started = std::clock();
  const Completion stopped = must(turn());
  // Reading all of it takes ten times as long.
  EXPECT_LT(std::clock() - started, CLOCKS_PER_SEC);
  EXPECT_TRUE(stopped.is_cut_off && stopped.text.empty());

  canceller.join();
  cancel = false;
  prompt.input = question;
  EXPECT_THAT(must(turn()).text, HasSubstr("Biscuit"));
}

TEST_F(ChattingInProcess, IsSteeredOutOfALoop) {
  const std::string phrase = "the cat sat on the mat and ";
  prompt.examples = {{"Go on.", join(std::vector(8, phrase), "")}};
  prompt.input = "Go on.";
  prompt.most_tokens = 50;
  const std::string text = fold_case(must(turn()).text);
  EXPECT_THAT(text, HasSubstr(phrase));
  EXPECT_THAT(text, Not(HasSubstr(join(std::vector(5, phrase), ""))));
}

}  // namespace
}  // namespace keepstone
