#include "base/text.h"

#include <set>

#include "base/chunks.h"
#include "base/id.h"
#include "base/json.h"
#include "base/json_reader.h"
#include "support/properties.h"

namespace keepstone {
namespace {

PROPERTY(Bytes, NumbersAndStringsReadBackAsWritten) {
  const auto number = *rc::gen::arbitrary<std::uint64_t>();
  const auto negative = *rc::gen::arbitrary<std::int64_t>();
  const auto text = *rc::gen::arbitrary<std::string>();
  std::string bytes;
  put_number(bytes, number);
  put_signed(bytes, negative);
  put_string(bytes, text);

  ByteReader in(bytes);
  RC_ASSERT(in.number() == number);
  RC_ASSERT(in.signed_number() == negative);
  RC_ASSERT(in.string() == text);
  RC_ASSERT(in.ok());
  RC_ASSERT(in.at_end());
}

TEST(Bytes, ANumberHasOnlyOneForm) {
  for (const std::string& bad :
       {std::string("\x80\x00", 2), std::string("\x80"), std::string(10, '\xff') + '\1'}) {
    ByteReader in(bad);
    in.number();
    EXPECT_FALSE(in.ok());
  }
}

PROPERTY(Ids, ReadBackAndSortAsTheirBytesDo) {
  const Id first{*rc::gen::arbitrary<Bytes<16>>()};
  const Id second{*rc::gen::arbitrary<Bytes<16>>()};
  RC_ASSERT((Id::parse(first.text()) == first));
  RC_ASSERT((first < second) == (first.text() < second.text()));
}

TEST(Ids, StartWithTheTimeAsTheUlidSpecificationHasIt) {
  Effects effects = seeded_effects();
  effects.now = [] { return 1469918176385; };
  EXPECT_EQ(Id::generate(effects).text().substr(0, 10), "01ARYZ6S41");
}

TEST(Ids, ForgiveLookAlikesButNotWildcards) {
  EXPECT_EQ(id_suffix(" o1lIab "), "0111AB");
  for (const char* bad : {"", "*", "a%", "[A-Z]", "U"}) EXPECT_EQ(id_suffix(bad), std::nullopt);
}

PROPERTY(Text, AnyBytesCanBeMadeWellFormed) {
  const std::string clean = well_formed(*rc::gen::arbitrary<std::string>());
  RC_ASSERT(is_utf8(clean));
  RC_ASSERT(!clean.contains('\0'));
  RC_ASSERT(well_formed(clean) == clean);
}

TEST(Text, FoldingDropsAccentsButNotVowelSignsOrVoicing) {
  EXPECT_EQ(fold_accents("Café MÜLLER Straße Łódź ﬁn ＡＢ"), "cafe muller strasse lodz fin ab");
  EXPECT_EQ(fold_accents("Cafe\u0301"), "cafe");
  EXPECT_EQ(fold_accents("がんばる किताब"), "がんばる किताब");
}

TEST(Text, SpacesOfEveryKindAreTrimmedAndCollapsed) {
  EXPECT_EQ(collapse_space("\u00A0 a\n\t b\u3000"), "a b");
}

TEST(JsonReader, MendsWhatRealExportsHold) {
  JsonReader reader;
  const JsonValue value = must(reader.parse(
      R"({"a": "x\ud83d y\u0000z \ud83d\udc4d \\u0000", "b": NaN, "c": [-Infinity, ],})"));
  EXPECT_EQ(value["a"].string(), "x\uFFFD yz 👍 \\u0000");
  EXPECT_TRUE(value["b"].is_missing());
  EXPECT_EQ(value["a"]["no"]["such"].string(), "");
  EXPECT_FALSE(reader.parse(std::string(5000, '[') + std::string(5000, ']')));
}

TEST(JsonReader, AnIntegerBeyond64BitsDoesNotSpoilItsDocument) {
  JsonReader reader;
  for (const char* digits : {"123456789012345678901234567890", "-9223372036854775809"}) {
    const JsonValue value = must(reader.parse(fmt(R"({{"id": {}, "text": "hi"}})", digits)));
    EXPECT_EQ(value["id"].scalar_text(), digits);
    EXPECT_EQ(value["text"].string(), "hi");
  }
}

TEST(Json, DepthIsLimitedAndBracketsInStringsDoNotCount) {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + std::string(depth, ']');
  };
  EXPECT_EQ(outcome(parse_json(nested(200))), "ok");
  EXPECT_THAT(outcome(parse_json(nested(201))), HasSubstr("200 deep"));
  EXPECT_EQ(outcome(parse_json(fmt(R"(["\"{}"])", nested(300)))), "ok");
  EXPECT_THAT(outcome(parse_json(fmt(R"(["\\", {}])", nested(300)))), HasSubstr("200 deep"));
}

TEST(Json, WideInputDoesNotTakeQuadraticTime) {
  std::string objects = "[{}";
  std::string keys = R"({"0": 0)";
  for (int i = 1; i < 300'000; ++i) {
    objects += ",{}";
    keys += fmt(R"(,"{}": 0)", i);
  }
  EXPECT_EQ(must(parse_json(objects + "]")).size(), 300'000);
  EXPECT_THAT(outcome(parse_request(keys + "}")), HasSubstr("up to 1000 keys"));
}

TEST(Chunks, CoverEverythingInOrder) {
  const std::set numbers = {1, 2, 3, 4, 5};
  std::vector<std::vector<int>> runs;
  for (const auto run : chunks_of(numbers, 2)) runs.emplace_back(run.begin(), run.end());
  EXPECT_THAT(runs, ElementsAre(ElementsAre(1, 2), ElementsAre(3, 4), ElementsAre(5)));
  EXPECT_TRUE(chunks_of(std::span<const int>(), 2).empty());
}

}  // namespace
}  // namespace keepstone
