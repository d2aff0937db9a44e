#include "base/json.h"
#include "base/text.h"
#include "harvest/limits.h"
#include "support/harvest.h"
#include "support/properties.h"

namespace keepstone {
namespace {

using testing::AllOf;

std::vector<std::string> any_texts() {
  const auto text =
      rc::gen::map(awkward_text(), [](const std::string& inner) { return "<" + inner + ">"; });
  return *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(text));
}

std::size_t any_piece() { return *rc::gen::element<std::size_t>(61, 4096, SIZE_MAX); }

std::string utf16(std::string_view text, bool big_endian) {
  std::string bytes;
  const auto put = [&](char32_t unit) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  };
  for (std::size_t at = 0; at < text.size();) {
    const char32_t c = next_character(text, at);
    if (c > 0xFFFF) put(0xD7C0 + (c >> 10));
    put(c > 0xFFFF ? 0xDC00 + (c & 0x3FF) : c);
  }
  return bytes;
}

std::string in_any_encoding(const std::string& text) {
  return *rc::gen::element(text, "\uFEFF" + text, utf16("\uFEFF" + text, false),
                           utf16("\uFEFF" + text, true));
}

PROPERTY(UniversalJson, EveryLayoutGivesTheSameTexts) {
  const std::vector<std::string> texts = any_texts();
  Json records = Json::array();
  std::string lines;
  for (const std::string& text : texts) {
    records.push_back({{"text", text}});
    lines += records.back().dump() + "\r\n";
  }
  const std::string file = *rc::gen::element(lines, records.dump(), records.dump(2, ' ', true),
                                             Json{{"messages", records}}.dump(1), records.dump(0));

  const Harvested read = harvest(in_any_encoding(file), "file", {}, any_piece());
  RC_ASSERT(read.texts() == texts);
  RC_ASSERT(read.warnings.empty());
}

PROPERTY(UniversalCsv, EveryDialectGivesTheSameTexts) {
  const std::vector<std::string> texts = any_texts();
  const char delimiter = *rc::gen::element(',', ';', '\t');
  const auto line_end = *rc::gen::element<std::string>("\n", "\r\n", "\r");
  std::string file = *rc::gen::element<std::string>("", "My chats" + line_end + line_end,
                                                    fmt("sep={}{}", delimiter, line_end));
  file += fmt("Message Text{} ROLE{}", delimiter, line_end);
  for (const std::string& text : texts) {
    file += '"';
    for (const char c : text) file += c == '\n' ? line_end : std::string(c == '"' ? 2 : 1, c);
    file += fmt("\"{}human{}", delimiter, line_end);
  }

  const Harvested read = harvest(in_any_encoding(file), "file", {}, any_piece());
  RC_ASSERT(read.texts() == texts);
  RC_ASSERT(read.warnings.empty());
}

PROPERTY(Universal, AFileCutAnywhereNeverYieldsAWrongText) {
  const std::vector<std::string> texts = any_texts();
  Json records = Json::array();
  for (const std::string& text : texts) records.push_back({{"text", text}});
  const std::string file = *rc::gen::element(records.dump(), Json{{"messages", records}}.dump(1));

  const Harvested read =
      harvest(file.substr(0, *rc::gen::inRange<std::size_t>(1, file.size() - 3)), "cut.json");
  RC_ASSERT(read.records.size() <= texts.size());
  RC_ASSERT(std::ranges::equal(read.texts(), std::span(texts).first(read.records.size())));
  RC_ASSERT(read.records.size() == texts.size() || !read.warnings.empty());
}

TEST(Universal, OtherSpellingsAndShapesAreRead) {
  EXPECT_THAT(
      harvest(R"({"Content": "a", "Role": "AI", "createdAt": 1772618400000}
{"message": {"role": "user", "content": [{"type": "text", "text": "b"}, {"type": "image"}]}, "author": {"name": "Mira"}}
{"value": "c", "from": "gpt", "date": "4 March 2026", "time": "11:00"}
{"text": 42, "role": "Tomas", "timestamp": null})")
          .lines(),
      ElementsAre("assistant||2026-03-04T10:00:00Z|a", "user|Mira|2026-03-04T10:00:00Z|b",
                  "assistant||2026-03-04T11:00:00Z|c", "user|Tomas|2026-03-04T11:00:00Z|42"));
}

TEST(Universal, ARecordIsNotTakenForAVendorsByAStrayField) {
  EXPECT_THAT(
      harvest(R"({"text": "a", "type": "ai", "files": [{"url": "https://example.invalid/a.zip"}]}
{"uuid": "1", "sessionId": "s", "type": "message", "role": "user", "text": "b"}
{"role": "tool_result", "text": "c"})")
          .lines(),
      ElementsAre("assistant|||a", "user|||b"));
}

TEST(Universal, AConversationGivesItsIdAndTitleToItsMessages) {
  const Harvested read = harvest(R"([{"id": "c1", "title": "Pots", "messages": [{"text": "a"}]},
                                     {"messages": [{"text": "b"}]}, {"messages": [{"text": "c"}]}])");
  ASSERT_EQ(read.records.size(), 3U);
  EXPECT_EQ(read.records[0].conversation_id + read.records[0].title + read.records[0].id, "c1Pots");
  EXPECT_NE(read.records[1].conversation_key(), read.records[2].conversation_key());
}

TEST(Universal, AMissingTimeComesFromANeighbourInTheSameConversationOrStaysUnknown) {
  EXPECT_THAT(harvest("conversation,timestamp,text\n1,,a\n1,2026-03-04,b\n2,0,c\n1,,d\n").lines(),
              ElementsAre("user||2026-03-04T00:00:00Z|a", "user||2026-03-04T00:00:00Z|b",
                          "user|||c", "user||2026-03-04T00:00:00Z|d"));
}

TEST(Universal, DamagedRecordsAreSkippedWithTheirPlacesButNotTheirText) {
  const Harvested read = harvest(
      "{\"text\": \"a\"}\n{\"text\": \"secret\n\n{\"text\": \"\"}\n[1\n{\"text\": \"b\", \"date\": "
      "\"secret\"}\n");
  EXPECT_THAT(read.texts(), ElementsAre("a", "b"));
  EXPECT_THAT(read.warnings, ElementsAre(HasSubstr("line 2; line 5: skipped"), HasSubstr("line 4"),
                                         HasSubstr("line 6")));
  EXPECT_THAT(join(read.warnings, ""), Not(HasSubstr("secret")));
}

TEST(Universal, WithNoTextFieldItListsTheFieldsButNotSomebodysWords) {
  EXPECT_THAT(harvest(R"([{"who": "a", "said": "b"}])").outcome, HasSubstr("(found: said, who)"));
  EXPECT_THAT(harvest("user,my bank is in Graz\n", "a.csv").outcome,
              AllOf(HasSubstr("no field"), Not(HasSubstr("Graz"))));
}

TEST(Universal, DatesThatCouldGoEitherWayAreNotGuessed) {
  const std::string file = "date,text\n01/02/2026,a\n";
  EXPECT_THAT(harvest(file).outcome, AllOf(HasSubstr("line 2"), HasSubstr("--date-order")));
  EXPECT_THAT(harvest(file, "f", {.date_order = DateOrder::month_first}).lines(),
              ElementsAre("user||2026-01-02T00:00:00Z|a"));
  EXPECT_EQ(harvest(file + "02/13/2026,b\n").outcome, "ok");
}

TEST(UniversalCsv, UnquotedDelimitersGoBackIntoATextThatComesLast) {
  EXPECT_THAT(harvest("role,text\nuser,one, two, 5\" nails,,\n,\nrole,text\n").texts(),
              ElementsAre("one, two, 5\" nails"));
  EXPECT_THAT(harvest("text,role\none, two,user\n").warnings, ElementsAre(HasSubstr("more cells")));
  EXPECT_THAT(harvest("role,text\nuser,a\nuser,\"b\nuser,c\n").outcome,
              HasSubstr("line 3: a quote"));
  EXPECT_THAT(harvest("role,text\nuser,\"a\nai,b\nai,\"c, d\"\n").outcome,
              HasSubstr("line 2: a quote"));
}

TEST(Decoding, WindowsTextIsReadWithAWarningAndOtherScriptsAreNotMangled) {
  const Harvested windows = harvest("role,text\nuser,caf\xE9 \x80 and caf\xC3\xA9\n");
  EXPECT_THAT(windows.texts(), ElementsAre("café € and café"));
  EXPECT_THAT(windows.warnings, ElementsAre(HasSubstr("line 2: not UTF-8")));

  const std::string russian =
      "role,text\nuser,\xEC\xE8\xF0\xE0 \xEC\xE8\xF0\xE0 \xEC\xE8\xF0\xE0\n";
  EXPECT_THAT(harvest(russian).outcome, HasSubstr("--encoding"));
  EXPECT_THAT(harvest(russian, "f", {.encoding = "windows-1251"}).texts(),
              ElementsAre("мира мира мира"));
  EXPECT_THAT(harvest(utf16("role,text\nuser,é\n", false)).texts(), ElementsAre("é"));
}

TEST(Limits, AWrapperOfAnySizeIsStreamedButOneHugeRecordIsRefused) {
  const std::string record = fmt(R"({{"text": "{}"}},)", std::string(1'000'000, 'a'));
  std::string wrapper = R"({"about": {"messages": 1}, "messages": [)";
  for (int i = 0; i < 70; ++i) wrapper += record;
  EXPECT_EQ(harvest(wrapper + R"({"text": "z"}]})").records.size(), 71U);
  EXPECT_THAT(harvest(R"([{"text": ")" + std::string(kLargestRecord, 'a')).outcome,
              HasSubstr("too_large: record 1"));
}

}  // namespace
}  // namespace keepstone
