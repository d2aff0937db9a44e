#include "gate/gate.h"

#include <ranges>

#include "base/json_reader.h"
#include "gate/assertions.h"
#include "gate/small_talk.h"
#include "gate/words.h"
#include "support/properties.h"

namespace keepstone {
namespace {

const ModelStore& empty_store() {
  static const Scratch folder;
  static const ModelStore store(folder.path(), "https://example.org", real_network(true));
  return store;
}

EntailmentModel& real_model() {
  static EntailmentModel model(
      empty_store(), {.entailment_model = test_model("nli-MiniLM2-L6-H768").string()}, true);
  return model;
}

EntailmentModel& no_model() {
  static EntailmentModel model(empty_store(), {.entailment_model = "none"}, true);
  return model;
}

Judgement judge(const Claim& claim, std::string_view source,
                EntailmentModel& model = real_model()) {
  Task task;
  return must(judge_claim(claim, read_dialogue(source), model, task));
}

bool passes_as_quote(const Claim& claim, std::string_view source) {
  return judge(claim, source, no_model()).verdict == Verdict::supported;
}

std::string stances(std::string_view turn) {
  std::vector<std::string_view> names;
  for (const Sentence& sentence : sentences_of(turn))
    names.push_back(kStanceNames[std::to_underlying(sentence.stance)]);
  return join(names, " ");
}

std::string values(std::string_view text) {
  return join(values_in(words_of(text)) | std::views::transform(&Value::text), "|");
}

TEST(Words, ContractionsAreSpelledOutAndNamesFound) {
  const std::vector<Word> words = words_of("Yesterday I didn’t see Dr. Ana Kovač's dog.");
  EXPECT_EQ(join(words | std::views::transform(&Word::text), " "),
            "yesterday i did not see dr ana kovac 's dog");
  EXPECT_THAT(names_in(words), ElementsAre("dr ana kovac"));
}

TEST(Words, AValueIsTheSameHoweverItIsWritten) {
  EXPECT_EQ(values("1,200 or 1.2k or twelve hundred"), "1200|1200|1200");
  EXPECT_EQ(values("two thousand and twenty-one"), "2021");
  EXPECT_EQ(values("the 3rd of May at 7:00, or 2024-05-03"), "3|may|7|2024|may|3");
  EXPECT_EQ(values("I may take the first one"), "");
}

TEST(Words, TheFirstPersonBecomesAName) {
  EXPECT_EQ(in_third_person("I'm tired, and I don't like my job.", "Mira"),
            "Mira is tired, and Mira does not like Mira's job.");
  EXPECT_EQ(in_third_person("I often study with you", "Mira", "Jon"),
            "Mira often studies with Jon");
}

TEST(Sentences, EachIsReadInTheLightOfTheOthers) {
  EXPECT_EQ(stances("Dr. Lee is my vet. Is that odd? Find me another. I wish I could."),
            "statement question request wish");
  EXPECT_EQ(stances("Pretend I'm a spy. I live in Rome. In real life I live in Cork."),
            "fiction fiction statement");
  EXPECT_EQ(stances("Jon wrote: \"I quit. I am moving.\" I was upset."),
            "statement pasted pasted statement");
  EXPECT_EQ(stances("It fails.\n```\nI am root\n```\nI use Debian."),
            "statement pasted pasted pasted statement");
  EXPECT_EQ(stances("It leaves at 7, no wait, 9. If it rains I stay."),
            "retracted statement supposition");
}

TEST(Sentences, AnnouncedStoriesDreamsAndLettersAreNotTheSpeakersLife) {
  for (const std::string_view turn :
       {"Help me with my short story. Here's the opening:\n\nI keep a lighthouse. My wife died.",
        "Let's do a mock interview. I led a team of ten.", "Dreamt last night. I owned a castle.",
        "How should I reply to this?\n\nI have moved to Spain.",
        "Any thoughts?\n\nHi Nora,\n\nI have moved to Spain.\n\nBest,\nGraham"}) {
    EXPECT_FALSE(stances(turn).contains("statement")) << turn << ": " << stances(turn);
  }
  EXPECT_THAT(stances("Übersetze ins Englische: Ich bin Pilotin."), testing::EndsWith("pasted"));
  EXPECT_EQ(stances("I have always dreamed of Japan. I live in Leeds."), "statement statement");
  EXPECT_THAT(stances("Hi Claude,\n\nI live in Leeds."), testing::EndsWith("statement"));
}

TEST(Sentences, AMissingSubjectIsNeverPutInsideACharacter) {
  const auto spelled_out = [](const char* text) {
    Line line{.text = text};
    spell_out(line, nullptr);
    return line.text;
  };
  EXPECT_EQ(spelled_out("Oh, emailed the bank."), "Oh, I emailed the bank.");
  EXPECT_EQ(spelled_out("Oh, émailed the bank."), "Oh, émailed the bank.");
}

PROPERTY(Sentences, AreInOrderAndLoseNothingButSpace) {
  const std::string turn = *text_made_of({"I ", "said: ", "\"", ". ", "\n", "```", ", no wait, ",
                                          "é", "北。", "7", "'", "? ", "a", " "});
  std::size_t end = 0;
  for (const auto& [range, stance] : sentences_of(turn)) {
    RC_ASSERT(range.begin >= end && range.begin < range.end);
    RC_ASSERT(trim(ByteRange{end, range.begin}.of(turn)).empty());
    RC_ASSERT(is_utf8(range.of(turn)));
    end = range.end;
  }
  RC_ASSERT(trim(turn.substr(end)).empty());
}

TEST(Entailer, AgreesWithThePublishersLibrary) {
  const Task task;
  const std::vector<Inference> pairs = {{"A man is eating pizza.", "A man eats something."},
                                        {"A man is eating pizza.", "A man is at a party."},
                                        {"A man is eating pizza.", "Nobody is eating."}};
  const auto answers = must(must(real_model().load(task))->judge(pairs, task));
  EXPECT_NEAR(answers[0].entailed, 0.983, .03);
  EXPECT_NEAR(answers[1].neutral, 0.982, .03);
  EXPECT_NEAR(answers[2].contradicted, 0.999, .03);
}

TEST(Gate, KeepsTrueClaimsAndStopsFalseOnes) {
  // The cases are model-labelled.
  const std::string cases = must(read_file(FIXTURES "/../gate/claims.jsonl"));
  JsonReader reader;
  std::array<double, 2> all{};
  std::array<double, 2> right{};
  std::string wrong;
  for (const auto line : std::views::split(trim(cases), '\n')) {
    const JsonValue each = must(reader.parse(std::string_view(line)));
    const bool is_true = each["supported"].is_true();
    const Judgement judgement =
        judge({std::string(each["claim"].string())}, each["source"].string());
    const bool is_right = (judgement.verdict == Verdict::supported) == is_true;
    ++all[is_true ? 1 : 0];
    right[is_true ? 1 : 0] += is_right ? 1 : 0;
    if (!is_right) wrong += fmt("{} {}\n", std::string_view(line), judgement.reason);
  }
  EXPECT_GE(right[1] / all[1], .93) << wrong;
  EXPECT_GE(right[0] / all[0], .96) << wrong;
}

TEST(Gate, AWholeQuotePassesWithoutTheModelInAnyLanguage) {
  EXPECT_TRUE(passes_as_quote({"I keep bees."}, "Nice day. Oh, and I keep bees!"));
  EXPECT_TRUE(passes_as_quote({"我住在北京。", "Li"}, "Li: 你好。我住在北京。"));
  EXPECT_TRUE(passes_as_quote({"Ich wohne in Graz."}, "Ich wohne in Graz."));
}

TEST(Gate, AQuoteMustBeWholeMeantAndTheClaimantsOwn) {
  EXPECT_FALSE(passes_as_quote({"I keep bees."}, "It is not true that I keep bees."));
  EXPECT_FALSE(passes_as_quote({"I keep bees."}, "I keep bees and I am happy if the town allows."));
  EXPECT_FALSE(passes_as_quote({"I keep bees."}, "I keep bees. Just kidding."));
  EXPECT_FALSE(passes_as_quote({"I keep bees."}, "Translate this: I keep bees."));
  EXPECT_FALSE(passes_as_quote({"I keep bees."}, "Jon: I keep bees."));
  EXPECT_FALSE(passes_as_quote({"Bees sleep."}, "Assistant: Bees sleep."));
  EXPECT_FALSE(passes_as_quote({"I keep bees. I am rich."}, "I keep bees."));
  EXPECT_NE(judge({"]"}, "I keep bees.").verdict, Verdict::supported);
}

TEST(Gate, SaysWhenOnlyQuotesCanPass) {
  const auto notices = [](const Claim& claim, std::string_view source, EntailmentModel& model) {
    Task task;
    EXPECT_EQ(must(judge_claim(claim, read_dialogue(source), model, task)).verdict,
              Verdict::unsupported);
    return task.notices;
  };
  EXPECT_THAT(notices({"The user has bees."}, "I keep bees.", no_model()),
              ElementsAre(HasSubstr("entailment_model")));
  EXPECT_THAT(notices({"Ich rauche."}, "Ich rauche nicht.", real_model()),
              ElementsAre(HasSubstr("English")));
}

TEST(Gate, FindsTheTurnThatBearsInALongSource) {
  std::string source;
  for (int i = 0; i < 2000; ++i) {
    source += fmt("Jon: I counted {} boats in the harbour this morning.\n", i);
    if (i == 1200) source += "Mira: My sister keeps bees on her roof.\n";
  }
  const Judgement judgement = judge({"Mira's sister has bees."}, source);
  EXPECT_EQ(judgement.verdict, Verdict::supported);
  EXPECT_THAT(judgement.turns, ElementsAre(1201));
  EXPECT_EQ(judge({"Mira keeps bees."}, source).verdict, Verdict::unsupported);
}

TEST(Gate, AnotherNumberContradicts) {
  EXPECT_EQ(judge({"My rent is 900 euros."}, "My rent is 700 euros.").verdict,
            Verdict::contradicted);
}

TEST(Gate, StopsTheSourcesWordsInAnotherArrangement) {
  const auto reason = [](const char* claim, std::string_view source) {
    return std::string(judge({claim}, source, no_model()).reason);
  };
  EXPECT_THAT(reason("I traded a drum for a guitar.", "I traded my guitar for a drum."),
              HasSubstr("other way round"));
  EXPECT_THAT(reason("I lost my phone.", "I broke my phone. I lost my wallet."),
              HasSubstr("something else"));
  EXPECT_THAT(reason("I sing without my aunt.", "I sing with my aunt."), HasSubstr("deny"));
  EXPECT_THAT(reason("My sister is a vet.", "My sister-in-law is a vet."),
              HasSubstr("somebody else"));
  EXPECT_THAT(reason("I ran a marathon.", "I signed up to run a marathon."), HasSubstr("was done"));
  EXPECT_THAT(reason("I fell last Monday.", "Fell last Friday."), HasSubstr("date"));
}

PROPERTY(Gate, NeverPassesTheAssistantsWordsWhateverTheyAre) {
  const auto text = text_made_of({"I ",
                                  "my ",
                                  "Mira",
                                  "'s ",
                                  "not ",
                                  "if ",
                                  "and ",
                                  ", ",
                                  ". ",
                                  "? ",
                                  "7 ",
                                  "bees ",
                                  "is ",
                                  "you ",
                                  "Sorry, I mean ",
                                  "\"",
                                  "é",
                                  "said ",
                                  "\u0301",
                                  "which ",
                                  "a ",
                                  "1,",
                                  "\n",
                                  "’",
                                  "of ",
                                  "and I ",
                                  "Hey Mira, ",
                                  "Glad you asked, ",
                                  "went ",
                                  ", you know?",
                                  "Look at this "});
  const std::string said = *text;
  const std::vector<Utterance> source = {{.text = said, .is_assistant = true}};
  Task task;
  RC_ASSERT(must(judge_claim({said}, source, no_model(), task)).verdict != Verdict::supported);
  const std::vector<Utterance> talk = {{"Mira", *text}, {"", *text}};
  const Judgement judgement = must(judge_claim({*text}, talk, no_model(), task));
  RC_ASSERT((judgement.verdict == Verdict::supported) == (judgement.score >= .5F));
}

}  // namespace
}  // namespace keepstone
