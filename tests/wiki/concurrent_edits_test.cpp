#include "wiki/concurrent_edits.h"

#include <gtest/gtest.h>

#include "support/properties.h"
#include "support/test_mind.h"
#include "wiki/edit.h"
#include "wiki/notes.h"
#include "wiki/text_merge.h"
#include "wiki/word_changes.h"

namespace keepstone {
namespace {

TEST(TextMerge, KeepsBothEdits) {
  const std::vector<std::array<std::string_view, 4>> cases = {
      {"We fly 👍 on Monday.", "We all fly 👍 on Monday.", "We fly 👍 on Friday.",
       "We all fly 👍 on Friday."},
      {"On Monday.", "On Tuesday.", "On Friday.", "On Tuesday Friday."},
      {"- a\n- z", "- a\n- b\n- z", "- a\n- c\n- z", "- a\n- b\n- c\n- z"},
      {"Buy tea", "Buy tea\nBuy milk\nCall Ana", "Buy tea\nBuy milk\nRun",
       "Buy tea\nBuy milk\nCall Ana\nRun"},
      {"Buy tea", "Buy tea\nCall Ana", "Buy tea today", "Buy tea today\nCall Ana"},
      {"one two three", "1 2 three", "one 2 three", "1 2 three"},
      {"a\nb\nc", "a\nc", "a\nb too\nc", "a\n too\nc"},
      {"我住在北京", "我们住在北京", "我住在上海", "我们住在上海"},
      {"", "Mine", "Yours", "Mine\nYours"},
      {"", "# Plan\nMine", "# Plan\nYours", "# Plan\nMine\nYours"}};
  for (const auto& [ancestor, first, second, both] : cases)
    EXPECT_EQ(merge_texts(ancestor, {first, second}), both);
}

PROPERTY(TextMerge, OneChangeIsTakenAsItIsHoweverManyMadeIt) {
  const std::string ancestor = *awkward_text();
  const std::string changed = *awkward_text();
  RC_ASSERT(merge_texts(ancestor, {ancestor, changed}) == changed);
  RC_ASSERT(merge_texts(ancestor, {changed, changed, ancestor}) == changed);
}

PROPERTY(TextMerge, EveryWordWrittenIsThereOnceAndEveryWordDeletedIsGone) {
  std::array<std::string, 3> texts;
  std::vector<std::string> wanted;
  for (int n = 0, words = *rc::gen::inRange(1, 30); n < words; ++n) {
    const std::string word = fmt("w{}", n);
    const std::string after = *rc::gen::element<std::string>(" ", " ", "\n", " 👍 ", ". ");
    // Which of the ancestor and the two sides have it.
    const int holders = *rc::gen::element(7, 7, 7, 7, 7, 7, 1, 2, 3, 4, 5);
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if ((holders >> i & 1) != 0) texts[i] += word + after;
    }
    if (holders == 7 || holders % 2 == 0) wanted.push_back(word);
  }
  const std::string merged = merge_texts(texts[0], {texts[1], texts[2]});
  std::vector<std::string> found;
  for (const std::string_view word : words_and_marks(merged)) {
    if (word.starts_with('w')) found.emplace_back(word);
  }
  if (!std::ranges::is_permutation(found, wanted)) RC_FAIL(join(texts, "|") + " gave " + merged);
}

TEST(TextMerge, ARewriteTooWideToCompareLosesNothing) {
  std::string ancestor;
  std::string rewritten;
  for (int n = 0; n < 2000; ++n) {
    ancestor += fmt("old{}\n", n);
    rewritten += fmt("new{}\n", n);
  }
  EXPECT_EQ(merge_texts(ancestor, {rewritten, ancestor + "More.\n"}), rewritten + "More.\n");
}

PROPERTY(SharedText, ADamagedUpdateIsRefusedOrTaken) {
  SharedText writer(1);
  writer.splice({{0, 0, "a👍" + *awkward_text()}});
  writer.splice({{0, 1, ""}, {5, 5, "北"}});
  std::string update = writer.whole();
  SharedText whole(2);
  RC_ASSERT(must(whole.apply(update)));
  RC_ASSERT(!must(whole.apply(update)));
  update[*rc::gen::inRange<std::size_t>(0, update.size())] = *rc::gen::arbitrary<char>();
  SharedText reader(3);
  const Result<bool> taken = reader.apply(update);
  if (taken) RC_ASSERT(is_utf8(reader.text()) && !reader.whole().empty());
  if (!taken && taken.error().code != Errc::corrupt) RC_ASSERT(reader.text().empty());
}

class EditedApart : public TestMind {
 public:
  Id save(std::string text, const std::vector<Id>& parents, Privacy privacy = Privacy::private_) {
    Draft draft{.type = name_of(Kind::page), .body = {.privacy = privacy}, .origin = origin()};
    draft.body.set(field::kTitle, "Plan");
    draft.body.set(field::kText, std::move(text));
    for (const Id& id : parents) draft.refs.push_back({RefType::supersedes, id});
    return record(draft);
  }

  std::int64_t merge() { return must(merge_concurrent_edits(mind(), {origin()}, task)); }

  Event newest() {
    const Transaction snapshot = must(mind().read());
    return must(store().log.read(must(store().log.with_origin(origin())).back()));
  }
  std::string text() { return std::string(newest().body->field(field::kText)); }

 private:
  Origin origin() { return own_page_origin(store(), "Plan"); }
};

TEST(ConcurrentEdits, OneVersionHasBothEditsAndTheStricterClass) {
  EditedApart m;
  const Id first = m.save("Fly on Monday.", {}, Privacy::public_);
  const Id left = m.save("Fly on Friday.", {first}, Privacy::restricted);
  const Id right = m.save("Fly on Monday. See [[Ana]] 🎉", {first}, Privacy::public_);

  EXPECT_EQ(m.merge(), 1);

  EXPECT_EQ(m.text(), "Fly on Friday. See [[Ana]] 🎉");
  EXPECT_EQ(m.newest().body->privacy, Privacy::restricted);
  EXPECT_EQ(m.newest().body->field(field::kLinks), "Ana");
  EXPECT_THAT(m.newest().envelope.targets(RefType::supersedes), ElementsAre(left, right));
  EXPECT_EQ(m.merge(), 0);
}

TEST(ConcurrentEdits, TheSameTextSavedTwiceNeedsNoVersionAndUndoesNoLaterEdit) {
  EditedApart m;
  const Id first = m.save("Tea", {});
  const Id left = m.save("Tea and milk", {first});
  m.save("Tea and milk", {m.save("Tea and", {first})});
  EXPECT_EQ(m.merge(), 0);

  m.save("Tea and cake", {left});
  m.merge();

  EXPECT_EQ(m.text(), "Tea and cake");
}

TEST(ConcurrentEdits, EditsAfterEachDevicesOwnMergeStartFromThatMerge) {
  EditedApart m;
  const Id first = m.save("On Monday.", {});
  const std::vector heads = {m.save("On Tuesday.", {first}), m.save("On Friday.", {first})};
  m.save("On Friday.", {m.save("On Tuesday Friday.", heads)});
  m.save("On Tuesday Friday. Pack.", {m.save("On Tuesday Friday.", heads)});

  m.merge();

  EXPECT_EQ(m.text(), "On Friday. Pack.");
}

TEST(ConcurrentEdits, FirstVersionsAreBothKeptButNotWhileOneIsMissingOrOnceForgotten) {
  EditedApart m;
  m.save("Mine", {});
  const Id yours = m.save("Yours", {});
  EXPECT_EQ(m.merge(), 1);
  EXPECT_EQ(m.text(), "Mine\nYours");

  m.save("Later", {Id::generate(m.effects)});
  EXPECT_EQ(m.merge(), 0);
  m.forget({yours});
  EXPECT_EQ(m.merge(), 0);
}

}  // namespace
}  // namespace keepstone
