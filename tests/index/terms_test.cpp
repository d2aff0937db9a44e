#include "index/terms.h"

#include "index/passages.h"
#include "support/properties.h"

namespace keepstone {
namespace {

Analyzer analyzer() { return Analyzer(Tagger(Secret{})); }

/// Whether the text has every term of the query.
bool finds(std::string_view query, std::string_view text) {
  Analyzer terms = analyzer();
  const std::vector<Token> tokens = terms.tokens(text);
  const std::vector<Tag> wanted = terms.query_terms(query);
  return !wanted.empty() && std::ranges::all_of(wanted, [&](Tag term) {
    return std::ranges::contains(tokens, term, &Token::term);
  });
}

TEST(Terms, CaseAccentsAndEndingsDoNotMatter) {
  EXPECT_TRUE(finds("cafe muller", "at the CAFÉ Müller"));
  EXPECT_TRUE(finds("Café", "cafe\u0301s"));
  EXPECT_TRUE(finds("adopting greyhounds", "I adopted a greyhound"));
  EXPECT_TRUE(finds("mira", "Mira’s kiln"));
  EXPECT_TRUE(finds("москва", "МОСКВА"));
  EXPECT_TRUE(finds("sunflower", "sunﬂ\u00ADower"));
  EXPECT_FALSE(finds("grey", "greyhound"));
}

TEST(Terms, WordsAreFoundInScriptsWithoutSpaces) {
  EXPECT_TRUE(finds("北京", "我下个月要去北京出差"));
  EXPECT_TRUE(finds("猫", "我的猫很可爱"));
  EXPECT_TRUE(finds("ラーメン", "昨日ラーメンを食べました"));
  EXPECT_TRUE(finds("ｶﾞｽ", "ガスを止めた"));
  EXPECT_TRUE(finds("서울", "서울에서 만나요"));
  EXPECT_TRUE(finds("กรุงเทพ", "ไปกรุงเทพพรุ่งนี้"));
  EXPECT_TRUE(finds("python", "我用Python写代码"));
  EXPECT_FALSE(finds("北京", "京都在北方"));
}

TEST(Terms, EmojiAreTermsWhateverTheirSkinTone) {
  EXPECT_TRUE(finds("👍", "ready👍🏽!"));
  EXPECT_TRUE(finds("❤", "I ❤️ it"));
  EXPECT_TRUE(finds("🇵🇹", "off to 🇪🇸🇵🇹"));
  EXPECT_FALSE(finds("🇸🇵", "off to 🇪🇸🇵🇹"));
}

TEST(Terms, IdentifiersAreFoundWholeAndByTheirParts) {
  EXPECT_TRUE(finds("parse_config_file", "crash in parse_config_file()"));
  EXPECT_TRUE(finds("parseConfigFile", "crash in __parse_config_file__"));
  EXPECT_TRUE(finds("config", "std::parseConfigFile"));
  EXPECT_TRUE(finds("http server", "HTTPServer"));
  EXPECT_TRUE(finds("github", "on GitHub"));
  EXPECT_TRUE(finds("c++", "written in C++23"));
  EXPECT_FALSE(finds("c#", "written in C++"));
  EXPECT_FALSE(finds("parse_config_file", "parse the config file"));
}

TEST(Terms, NothingInAQueryIsAnOperator) {
  EXPECT_TRUE(finds("invoice: \"overdue AND (", "the invoice is overdue"));
  EXPECT_TRUE(finds("AND", "this and that"));
  EXPECT_TRUE(finds("to be or not to be", "To be, or not to be"));
  EXPECT_THAT(analyzer().query_terms("\"*:()-"), IsEmpty());
}

PROPERTY(Terms, EveryTokenLiesOnWholeCharactersOfTheText) {
  const std::string text = *awkward_text();
  for (const Token& token : analyzer().tokens(text)) {
    RC_ASSERT(token.range.begin < token.range.end);
    RC_ASSERT(token.range.end <= text.size());
    RC_ASSERT(is_utf8(token.range.of(text)));
  }
}

PROPERTY(Passages, CoverTheTextInWholeCharacters) {
  std::string text;
  for (int part = *rc::gen::inRange(0, 100); part > 0; --part) {
    text += *rc::gen::oneOf(awkward_text(), text_made_of({"北", "👍"}));
  }
  std::string joined;
  for (const ByteRange passage : split_passages(text)) {
    RC_ASSERT(passage.of(text).size() <= kLongestPassage);
    RC_ASSERT(is_utf8(passage.of(text)));
    joined += passage.of(text);
  }
  RC_ASSERT(joined == text);
}

TEST(Passages, EndAtAParagraphRatherThanALaterSentence) {
  const std::string paragraph = std::string(600, 'a') + "\n\n";
  const std::string text = paragraph + std::string(400, 'b') + ". " + std::string(700, 'c');
  EXPECT_EQ(split_passages(text).front().of(text), paragraph);
}

}  // namespace
}  // namespace keepstone
