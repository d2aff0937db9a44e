#include "base/json.h"
#include "harvest/readers/chatgpt_markup.h"
#include "support/harvest.h"
#include "support/properties.h"

namespace keepstone {
namespace {

Json node(const Json& parent, const std::string& text, const std::string& role = "user",
          const Json& time = nullptr) {
  return {{"parent", parent},
          {"message",
           {{"author", {{"role", role}}},
            {"create_time", time},
            {"content", {{"content_type", "text"}, {"parts", {text}}}}}}};
}

Harvested read(const Json& mapping, const Json& current, Json more = Json::object()) {
  more["mapping"] = mapping;
  more["current_node"] = current;
  return harvest(Json::array({more}).dump());
}

TEST(ChatGpt, ACanvasAndAResearchReportAreKeptAsAModelsDocuments) {
  Json mapping = {{"a", node(nullptr, "Draft it")},
                  {"b", node("a", R"({"name": "Toast", "content": "To Ines."})", "assistant")},
                  {"c", node("b", "", "tool")},
                  {"d", node("c", R"({"name": "Cut", "cont)", "assistant")}};
  for (const char* id : {"b", "d"}) mapping[id]["message"]["recipient"] = "canmore.create_textdoc";
  mapping["c"]["message"]["metadata"]["chatgpt_sdk"]["widget_state"] =
      R"({"report_message": {"content": {"parts": ["Bees dance."]}}})";
  const Harvested found = read(mapping, "d");
  ASSERT_THAT(found.texts(), testing::UnorderedElementsAre("Draft it", "To Ines.", "Bees dance."));
  EXPECT_THAT(found.warnings, ElementsAre(HasSubstr("cut short")));
  for (const Record& record : found.records)
    EXPECT_EQ(record.kind == Kind::document && record.is_inferred, record.text != "Draft it");
}

PROPERTY(ChatGpt, TheLiveBranchOfAnyTreeIsReadWhateverTheOrderOfItsNodes) {
  const std::size_t size = *rc::gen::inRange<std::size_t>(1, 40);
  std::vector<std::size_t> parents = {0};
  while (parents.size() < size)
    parents.push_back(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, parents.size())));
  const std::size_t leaf = *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, size));
  const std::size_t shift = *rc::gen::inRange<std::size_t>(0, size);
  Json mapping;
  for (std::size_t step = 0; step < size; ++step) {
    const std::size_t i = (step + shift) % size;
    mapping[std::to_string(i)] = node(i == 0 ? Json() : Json(std::to_string(parents[i])),
                                      std::to_string(i), "user", 1.7e9 + *rc::gen::inRange(0, 100));
  }
  std::vector<std::string> expected = {std::to_string(leaf)};
  for (std::size_t i = leaf; i != 0; i = parents[i])
    expected.insert(expected.begin(), std::to_string(parents[i]));

  const Harvested harvested = read(mapping, std::to_string(leaf));
  RC_ASSERT(harvested.texts() == expected);
  RC_ASSERT(harvested.warnings.empty());
}

TEST(ChatGpt, WithNoLiveLeafTheNewestIsTakenAndSaidSo) {
  const Json mapping = {{"a", node(nullptr, "ask", "user", 1.7e9)},
                        {"new", node("a", "new", "assistant", 1.7e9 + 9)},
                        {"old", node("a", "old", "assistant", 1.7e9 + 1)}};
  const Harvested harvested = read(mapping, "gone");
  EXPECT_THAT(harvested.texts(), ElementsAre("ask", "new"));
  EXPECT_THAT(harvested.warnings, ElementsAre(HasSubstr("newest")));
}

TEST(ChatGpt, AChainWithAMissingLinkIsRejoinedAndACycleEnds) {
  const Harvested broken = read({{"a", node(nullptr, "one", "user", 1.7e9)},
                                 {"c", node("b", "three", "user", 1.7e9 + 5)},
                                 {"d", node("b", "abandoned", "user", 1.7e9 + 2)}},
                                "c");
  EXPECT_THAT(broken.texts(), ElementsAre("one", "three"));
  EXPECT_THAT(broken.warnings, ElementsAre(HasSubstr("missing")));
  EXPECT_THAT(read({{"a", node("b", "one")}, {"b", node("a", "two")}}, "b").texts(),
              ElementsAre("one", "two"));
}

TEST(ChatGpt, OnlyWhatThePersonSaidOrSawIsKept) {
  Json mapping = {{"1", node(nullptr, "rules", "system")},
                  {"2", node("1", "hidden")},
                  {"3", node("2", "")},
                  {"4", node("3", "call", "assistant")},
                  {"5", node("4", "output", "tool")},
                  {"6", node("5", "thinking", "assistant")},
                  {"7", node("6", "answer", "assistant")}};
  mapping["2"]["message"]["metadata"]["is_visually_hidden_from_conversation"] = true;
  mapping["3"]["message"]["content"] = Json::parse(R"({"content_type": "multimodal_text", "parts": [
      {"content_type": "image_asset_pointer", "asset_pointer": "x"}, "typed",
      {"content_type": "audio_transcription", "text": "spoken"}]})");
  mapping["4"]["message"]["recipient"] = "python";
  mapping["6"]["message"]["content"]["content_type"] = "thoughts";

  EXPECT_THAT(read(mapping, "7", {{"create_time", 1772618400.5}}).lines(),
              ElementsAre("user||2026-03-04T10:00:00Z|typed\n\nspoken",
                          "assistant||2026-03-04T10:00:00Z|answer"));
}

TEST(ChatGpt, AChatNotToBeRememberedIsSkippedUnlessAskedFor) {
  const std::string file = Json{
      {"mapping", {{"a", node(nullptr, "private")}}},
      {"current_node", "a"},
      {"is_do_not_remember",
       true}}.dump();
  EXPECT_THAT(harvest(file).warnings, ElementsAre(HasSubstr("--include-unremembered")));
  EXPECT_THAT(harvest(file, "f", {.include_unremembered = true}).texts(), ElementsAre("private"));
}

TEST(ChatGpt, AShellOrABrokenConversationBeforeTheFirstGoodOneDoesNotHideTheFormat) {
  const Json good = {{"mapping", {{"a", node(nullptr, "kept")}}}, {"current_node", "a"}};
  const Json list = Json::array({{{"title", "shell"}}, {{"mapping", 7}}, good});
  for (const Json& file : {list, Json{{"conversations", list}}}) {
    const Harvested harvested = harvest(file.dump());
    EXPECT_EQ(harvested.format, "chatgpt");
    EXPECT_THAT(harvested.texts(), ElementsAre("kept"));
    EXPECT_THAT(harvested.warnings, ElementsAre(HasSubstr(" 2")));
  }
}

TEST(ChatGpt, MarkupGoesAndTheProseStays) {
  EXPECT_EQ(strip_chatgpt_markup(
                "At \uE200entity\uE202[\"place\", \"Elm Quay\"]\uE201 \uE200cite\uE202turn0\uE201. "
                "\uE203Open\uE204【4†source】 【注】"),
            "At Elm Quay. Open 【注】");
  EXPECT_EQ(strip_chatgpt_markup("Cut \uE200off, then \uE200cite\uE202x\uE201more"),
            "Cut off, then more");
  EXPECT_EQ(strip_chatgpt_markup(":::writing{id=\"1\"}\nDear Ana\n:::\n:::note\n:::\n"),
            "Dear Ana\n:::note\n:::\n");
}

}  // namespace
}  // namespace keepstone
