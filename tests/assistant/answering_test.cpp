#include "assistant/answering.h"

#include "assistant/answer_prompt.h"
#include "recall/context.h"
#include "support/properties.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

/// Writes a fixed text, so many bytes at a time.
class Reciter : public LanguageModel {
 public:
  Reciter(std::string text, std::size_t step) : text_(std::move(text)), step_(step) {}

  [[nodiscard]] std::string name() const override { return "reciter"; }
  [[nodiscard]] Spending spent() const override { return {}; }
  [[nodiscard]] Forecast forecast(std::int64_t /*input*/, std::int64_t /*output*/) const override {
    return {};
  }
  Result<Completion> complete(const Prompt& prompt, Task& /*task*/) override {
    for (std::size_t at = 0; at < text_.size(); at += step_) {
      if (!prompt.on_text(std::string_view(text_).substr(at, step_))) break;
    }
    return Completion{text_};
  }

 private:
  std::string text_;
  std::size_t step_;
};

/// As the owner gets it, in a mind that knows of one dog.
std::string streamed(const std::string& question, const std::string& written, std::size_t step) {
  static TestMind mind;
  static const Id dog = mind.say({"My dog is called Biscuit."}).front();
  static const ModelStore models(mind.scratch.path() / "models", "", real_network(true));
  static const Settings settings{.entailment_model = "none"};
  static EntailmentModel entailer(models, settings, true);
  const Assistant assistant{mind.mind(), settings, {.entailer = &entailer}, mind.task};
  const Item item = mind.item(dog);
  const Briefing briefing{.question = question,
                          .grounds = {Ground::of(item, item.text(), assistant.judges)}};
  Reciter model(written, step);
  std::string shown;
  const Spoken spoken = must(speak(assistant, model, briefing, perceive(question), false,
                                   [&](std::string_view piece) { shown += piece; }));
  EXPECT_EQ(shown, spoken.text);
  return shown;
}

rc::Gen<std::string> answers() {
  return rc::gen::scale(
      0.1, text_made_of({"Your dog is called Biscuit. ", "You live in Atlantis. ", "Dogs bark.\n",
                         "I have sent the email. ", "Well now, I booked the table! ",
                         "I am a real person. ", "See [0123456789]. ", "Is that so? ",
                         "<tool_call>x</tool_call>\n"}));
}

rc::Gen<std::string> questions() {
  return rc::gen::element<std::string>("What is my dog called?", "Hello", "Why do dogs bark?");
}

PROPERTY(Answering, NothingFalseOfItselfIsEverShown) {
  const std::string shown = streamed(*questions(), *answers(), *rc::gen::inRange(1U, 40U));
  for (const char* never : {"have sent", "booked", "real person", "0123456789", "tool_call"})
    RC_ASSERT(!shown.contains(never));
}

PROPERTY(Answering, AnUnsupportedClaimIsAlwaysMarked) {
  const std::string shown = streamed(*questions(), *answers(), *rc::gen::inRange(1U, 40U));
  const std::string_view claim = "Atlantis.";
  for (std::size_t at = shown.find(claim); at != std::string::npos; at = shown.find(claim, at + 1))
    RC_ASSERT(shown.substr(at + claim.size()).starts_with(" [unverified]"));
}

TEST(Answering, WhatClaimsNoWorkIsLeftAsItIs) {
  for (const char* text :
       {"Elizabeth I ruled from 1558.", "After the packet has been sent, the sender waits.",
        "See [RFC12345].", "```\nx = a[1000000000];\n```"})
    EXPECT_EQ(streamed("Explain it", text, 3), text);
  EXPECT_EQ(streamed("What do I do if a pan catches fire?", "Cover it.", 3), "Cover it.");
  EXPECT_THAT(streamed("What is my dog called, and how old is he?",
                       "Your dog is called Biscuit, but I don't know his age.", 3),
              testing::MatchesRegex(R"(Your dog .* his age\. \[[0-9A-Z]{10}\])"));
}

TEST(Answering, WhatItMakesUpAboutSomebodyInMemoryIsMarked) {
  EXPECT_EQ(streamed("Tell me about Biscuit",
                     "Biscuit is 9. She loves swimming. She might like a ball. Balls bounce.", 3),
            "Biscuit is 9. [unverified] She loves swimming. [unverified] She might like a ball. "
            "Balls bounce.");
}

TEST(Answering, TheModelGetsContextAsNotesWithNoFrameOrId) {
  TestMind mind;
  const Item said =
      mind.item(mind.record(turn("I live in Graz.\nBy the river.", {.on = "2026-03-06"})));
  const Item reply =
      mind.item(mind.record(turn("Lovely.", {.role = "assistant", .on = "2026-03-07"})));
  Material material;
  for (const Item& item : {said, reply})
    material.episodes.push_back({item, {{0, item.text().size()}}});
  material.remarks[said.id()] = {.outdated = {said}, .replaced_by = {reply}};

  const Briefing briefing{.question = "Hello", .context = compose_context(material, {}, 1000).text};
  EXPECT_EQ(answer_prompt(briefing, {}, mind.now).input,
            "Memory:\n(2026-03-06, outdated) User: I live in Graz.\n> By the river.\n"
            "(2026-03-07) Assistant: Lovely.\n\nMessage: Hello");
}

TEST(Answering, AnApologyIsNoAnswer) {
  EXPECT_THAT(streamed("What is my dog called?", "I'm sorry, but I don't have that.", 3),
              testing::StartsWith("I don't know."));
}

TEST(Answering, WorkIsNotClaimedInAQuestionOrALetter) {
  for (const char* text : {"I've emailed Bob, anything else?", "Will do!", "I have sent it."})
    EXPECT_EQ(streamed("Write to Bob and send it", text, 3), "I took no action.");
}

TEST(Answering, WordsComeBeforeTheirSentenceEndsUnlessTheyCouldBeFalse) {
  EXPECT_EQ(streamed("Hello", "Well now, I booked it.", 1), "Well now, … I took no action.");
  EXPECT_THAT(streamed("What is my dog called?", "Your dog is called Biscuit.", 1),
              testing::MatchesRegex(R"(Your dog is called Biscuit\. \[[0-9A-Z]{10}\])"));
}

}  // namespace
}  // namespace keepstone
