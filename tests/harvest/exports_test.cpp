#include "harvest/html.h"
#include "harvest/readers/gemini.h"
#include "support/harvest.h"
#include "support/properties.h"

namespace keepstone {
namespace {

TEST(Claude, TheNewestBranchIsReadFromItsTextBlocksWithWhatWasPasted) {
  const Harvested read = harvest(R"([{"uuid": "c", "chat_messages": [
      {"uuid": "a", "parent_message_uuid": "root", "sender": "human", "created_at": "2026-03-04T10:00:00Z", "text": "",
       "attachments": [{"file_name": "", "extracted_content": "pasted"}]},
      {"uuid": "new", "parent_message_uuid": "a", "sender": "assistant", "created_at": "2026-03-04T10:02:00Z",
       "text": "hmm kept", "content": [{"type": "thinking", "thinking": "hmm"}, {"type": "text", "text": "kept"}]},
      {"uuid": "old", "parent_message_uuid": "a", "sender": "assistant", "created_at": "2026-03-04T10:01:00Z", "text": "old"}]}])");
  EXPECT_THAT(read.lines(),
              ElementsAre("||2026-03-04T10:00:00Z|pasted", "assistant||2026-03-04T10:02:00Z|kept"));
  EXPECT_EQ(read.records.at(0).kind, Kind::document);
}

TEST(Claude, AVoiceNoteIsText) {
  const Harvested read =
      harvest(R"([{"uuid": "c", "chat_messages": [{"uuid": "a", "sender": "human",
      "content": [{"type": "text", "text": "Typed"}, {"type": "voice_note", "text": "Spoken"}]}]}])");
  EXPECT_THAT(read.texts(), ElementsAre("Typed\n\nSpoken"));
}

TEST(Claude, EachPartOfASplitExportStandsAloneAndTheManifestSaysWhatToDo) {
  const Harvested memory = harvest(
      R"({"conversations_memory": "Keeps bees.", "memory_files": [{"path": "a.md", "content": "Pots."}]})");
  EXPECT_THAT(memory.texts(), ElementsAre("Keeps bees.", "Pots."));
  EXPECT_TRUE(memory.records.at(0).is_inferred);
  const Harvested project = harvest(
      R"({"uuid": "p", "name": "Orrery", "docs": [{"filename": "a.md", "content": "Gears."}]})");
  EXPECT_EQ(project.records.at(0).project + project.records.at(0).text, "OrreryGears.");
  EXPECT_THAT(
      harvest(R"({"parts": [{"name": "a.zip", "url": "https://example.invalid/a"}]})").outcome,
      HasSubstr("Download the zips"));
}

TEST(Perplexity, EachShapeGivesTheSameTurnsWithoutCitationNumbers) {
  const Harvested official = harvest(R"({"conversations": [{"context_uuid": "t", "entries": [
      {"entry_uuid": "1", "query": "Why?", "answer": "Ice[1][2], sys.argv[1], `a[1]`, [3](http://x) [4]."}]}]})");
  EXPECT_THAT(official.texts(), ElementsAre("Why?", "Ice, sys.argv[1], `a[1]`, [3](http://x)."));
  for (
      const char* file :
      {R"({"metadata": {"thread_id": "t", "thread_title": "Roof"}, "conversations": [{"query": "Why?", "answer": "Ice"}]})",
       R"({"thread_metadata": {}, "entries": [{"context_uuid": "t", "query_str": "Why?", "thread_title": "Roof",
                               "blocks": [{"markdown_block": {"chunks": ["I", "ce"]}}]}]})"}) {
    const Harvested extension = harvest(file);
    EXPECT_THAT(extension.texts(), ElementsAre("Why?", "Ice"));
    EXPECT_EQ(extension.records.at(0).title, "Roof");
    EXPECT_EQ(extension.records.at(1).identity, official.records.at(1).identity);
  }
}

std::string card(std::string_view cell) {
  return fmt(
      R"(<html><div class="outer-cell x"><p>Gemini Apps</p><div class="content-cell a">{}</div><div class="content-cell b"></div></div>)",
      cell);
}

TEST(Gemini, BothFormsGiveTheSameTurnsOldestFirst) {
  const Harvested json = harvest(R"([
      {"header": "Gemini Apps", "title": "Prompted\u00a0Later", "time": "2026-01-06T09:00:00Z"},
      {"header": "Search", "title": "Searched for Gemini", "time": "2026-01-06T08:00:00Z"},
      {"header": "Gemini Apps", "title": "Gave feedback: good", "time": "2026-01-06T06:00:00Z"},
      {"header": "Gemini Apps", "title": "Note: at\nJan 1, 2026, 1:00:00 PM PST\nfailed", "time": "2026-01-06T05:30:15.4Z",
       "safeHtmlItem": [{"html": "<p>A &amp; B</p>"}]}])");
  const Harvested html = harvest(card("Prompted&nbsp;Later<br>Jan 6, 2026, 1:00:00 AM PST<br>") +
                                 card("Note: at<br>Jan 1, 2026, 1:00:00 PM PST<br>failed<br>Jan 5, "
                                      "2026, 9:30:15\u202FPM PST<br><p>A &amp; B</p>"));

  EXPECT_THAT(json.texts(),
              ElementsAre("Note: at\nJan 1, 2026, 1:00:00 PM PST\nfailed", "A & B", "Later"));
  EXPECT_EQ(html.lines(), json.lines());
  EXPECT_EQ(html.records.at(1).identity, json.records.at(1).identity);
  EXPECT_NE(json.records.at(0).conversation_id, json.records.at(2).conversation_id);
}

TEST(Gemini, TranslatedDatesAreReadAndOthersAreLeftUnknown) {
  for (const char* date : {"10 de mai. de 2026, 22:46:09 BRT", "11.05.2026, 03:46:09 MESZ",
                           "11 mai 2026, 03:46:09 UTC+2", "May 11, 2026, 7:16:09 AM GMT+05:30",
                           "2026/05/11 10:46:09 JST", "2026年5月11日 上午9:46:09 GMT+8",
                           "2026. 5. 11. 오전 10:46:09 KST", "11 мая 2026 г., 04:46:09 MSK",
                           "May 10, 2026, 7:46:09 PM CST"}) {
    EXPECT_EQ(parse_activity_date(date).transform(format_time), "2026-05-11T01:46:09Z") << date;
  }
  const Harvested read = harvest(card("Prompted Hi<br>11 xyz 2026, 03:46:09 QQT<br><p>Hello</p>"));
  EXPECT_THAT(read.lines(), ElementsAre("user|||Hi", "assistant|||Hello"));
  EXPECT_THAT(read.warnings, ElementsAre(HasSubstr("JSON")));
  EXPECT_THAT(
      harvest(card("Prompted When?<br>Jan 7, 2026, 9:30:15 PM PST<br>At 2026-01-09 10:00:00<br>"))
          .texts(),
      ElementsAre("When?", "At 2026-01-09 10:00:00"));
  EXPECT_THAT(harvest(card("Prompted Hi<br><p>Hello</p>")).lines(),
              ElementsAre("user|||Hi", "assistant|||Hello"));
  EXPECT_THAT(harvest("<html><body>Gems", "gemini_gems_data.html").outcome,
              HasSubstr("My Activity"));
}

TEST(Hermes, MemoryEntriesAreSplitOnlyAtALoneSectionSignOrElseAtHeadings) {
  const Harvested read = harvest("One § two\r\nthree\r\n§\r\nFour", "MEMORY.md");
  EXPECT_THAT(read.texts(), ElementsAre("One § two\nthree", "Four"));
  EXPECT_EQ(read.records.at(1).details.at("first_line"), "4");
  EXPECT_THAT(harvest("One\r§\rTwo", "MEMORY.md").texts(), ElementsAre("One", "Two"));
  EXPECT_THAT(harvest("# A\none\n## B\ntwo", "memories/USER.md").texts(),
              ElementsAre("# A\none", "## B\ntwo"));
}

TEST(McpMemory, EntitiesAndRelationsAreAModelsNotes) {
  const Harvested read =
      harvest(R"({"type":"entity","name":"Mira","entityType":"person","observations":["Keeps bees"]}
{"type":"relation","from":"Mira","to":"Ana","relationType":"knows"})");
  EXPECT_THAT(read.texts(), ElementsAre("Mira (person)\n- Keeps bees", "Mira knows Ana"));
  EXPECT_TRUE(read.records.at(1).is_inferred);
}

TEST(Markdown, FrontMatterIsMetadataAndLinksAreNotedExceptInCode) {
  const Record note =
      harvest(
          "\uFEFF---\r\ntitle: Grafts\r\ntags:\r\n  - a\r\n  - b\r\ndate: 2025-02-17\r\n---\r\n"
          "[[Stock#Dwarf|it]] `[[no]]` ![[pic.png]]\r\n---\r\nEnd",
          "2020-01-01.md", {.keep_attachments = true})
          .records.at(0);
  EXPECT_EQ(note.text, "[[Stock#Dwarf|it]] `[[no]]` ![[pic.png]]\n---\nEnd");
  EXPECT_EQ(format_time(must(note.occurred_at)), "2025-02-17T00:00:00Z");
  EXPECT_EQ(note.details.at("title") + note.details.at("tags") + note.details.at("links"),
            "Graftsa\nbStock\npic.png");
  EXPECT_THAT(note.assets, ElementsAre("pic.png"));
}

TEST(Markdown, LinksAreFoundInTablesAndInNoKindOfCode) {
  const char* text =
      "| [[Pear\\|tree]] |\n~~~\n[[a]]\n~~~\n````\n```\n[[b]]\n````\n``[[c]]`` [[Plum]]";
  EXPECT_EQ(harvest(text, "note.md").records.at(0).details.at("links"), "Pear\nPlum");
}

TEST(Markdown, WhatOnlyLooksLikeFrontMatterStaysText) {
  for (const char* text :
       {"---\ntitle: a: [b\n---\nBody", "---\nA poem between rules\n---\nBody"}) {
    EXPECT_THAT(harvest(text, "2026-03-04.md").lines(),
                ElementsAre(fmt("||2026-03-04T00:00:00Z|{}", text)));
  }
}

TEST(Html, GivesWhatAReaderSees) {
  const HtmlText page = html_to_text(
      "<title> A  page </title><nav>Home</nav><p>Banner<main><h2>Ice &amp; straw</h2><script>if "
      "(a<b) x()</script>"
      "<p hidden>unseen<br></p><ol><li><p>one</p><ul><li>two</ul><li>three</ol><pre>a\n  b</pre>"
      "<table><tr><td>1<td>2</table>in<b>line</b></main><footer>Legal</footer>");
  EXPECT_EQ(page.title, "A page");
  EXPECT_EQ(page.text,
            "## Ice & straw\n\n1. one\n  - two\n2. three\n\n```\na\n  b\n```\n\n1 | 2\n\ninline");
}

TEST(Html, KeepsWhatChangesTheMeaning) {
  EXPECT_EQ(html_to_text("<ol start=3><li>10<sup>3</sup></ol><table><tr><th><th>A</table><p "
                         "style='display: none'>no</p>"
                         "<blockquote>So.<footer>Ana</footer></blockquote>")
                .text,
            "3. 10^3\n\n | A\n\nSo.\nAna");
}

TEST(Html, NoDepthOfUnclosedTagsLosesText) {
  std::string html;
  for (int i = 0; i < 5000; ++i) html += "<div>";
  EXPECT_EQ(html_to_text(html + "deep").text, "deep");
}

PROPERTY(Html, EscapedTextComesBack) {
  const std::string text = *text_made_of({"a", "<b>", "&", "&amp;", "é", "北", "\"", "</script>"});
  std::string html = "<p>";
  for (const char c : text) html += c == '<' || c == '&' ? fmt("&#{};", int{c}) : std::string(1, c);
  RC_ASSERT(html_to_text(html).text == text);
}

TEST(Html, ADeclaredCharsetIsHeededUnlessTheBytesAreUtf8) {
  const std::string head = "<html><meta charset='windows-1251'><p>";
  EXPECT_THAT(harvest(head + "\xEC\xE8\xF0</p>").texts(), ElementsAre("мир"));
  EXPECT_THAT(harvest(head + "мир</p>").texts(), ElementsAre("мир"));
}

}  // namespace
}  // namespace keepstone
