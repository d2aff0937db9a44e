#include "memory/groups.h"
#include "support/faulty_disk.h"
#include "support/properties.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

/// Everything that the views can be asked, as text.
std::string all_answers(TestMind& home) {
  const Counts counts = must(count_items(home.store()));
  std::string answers = fmt("{} {} {}\n", counts.items, counts.passages,
                            must(count_groups(home.store(), Group::conversation)));
  for (const Item& item : home.items()) {
    answers += fmt("{} {} {}\n", item.id().text(), std::to_underlying(item.row.status),
                   item.row.valid_to.value_or(0));
  }
  for (const char* query : {"kiln", "glaze bowl", "北京"})
    answers += join(home.recall(query), "|") + "\n";
  return answers;
}

void take_any_step(TestMind& home) {
  const auto text = rc::gen::map(
      rc::gen::resize(6, text_made_of({"kiln ", "glaze ", "bowl ", "北京", std::string(700, '.')})),
      [](const std::string& words) { return "a " + words; });
  const auto any_of = [](const std::vector<Item>& items) {
    return items[*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, items.size()))].id();
  };
  const std::vector<Item> items = home.items();
  const std::vector<Item> facts = home.items({.kind = Kind::fact});
  const int step = *rc::gen::resize(100, rc::gen::inRange(0, 5));
  if (step == 0 && !items.empty()) {
    home.forget({any_of(items)});
  } else if (step == 1 && !items.empty()) {
    home.remember({.text = *text, .from = {any_of(items).text()}});
  } else if (step <= 3 && !facts.empty()) {
    home.remember({.text = *text,
                   .at = *rc::gen::inRange<Time>(1, 99) * kDay,
                   .supersedes = {any_of(facts).text()}});
  } else {
    home.say({*text, *text}, *rc::gen::element<std::string>("one", "two"));
  }
}

PROPERTY(Mind, RebuildReproducesEveryViewAfterAnyHistory) {
  TestMind home;
  for (int step = *rc::gen::inRange(1, 16); step > 0; --step) take_any_step(home);
  const std::string before = all_answers(home);
  home.rebuild();
  RC_ASSERT(all_answers(home) == before);
  RC_ASSERT(home.problems().empty());
}

TEST(Mind, ViewsOfAnOlderVersionAreRebuiltAtOpen) {
  TestMind home;
  home.say({"the kiln"});
  home.tamper("DROP TABLE postings; UPDATE local_state SET value = 0 WHERE name = 'views_version'");
  EXPECT_THAT(home.recall("kiln"), ElementsAre("the kiln"));
  EXPECT_THAT(home.task.notices, ElementsAre(HasSubstr("rebuilt")));
}

TEST(Mind, AFailedChangeLeavesNoEventAndNoView) {
  TestMind home;
  const auto written = home.mind().write(home.task, [](Recorder& recorder) -> Result<void> {
    TRY(recorder.record(message("half done")));
    return fail(Errc::io, "no");
  });
  home.say({"whole"});

  EXPECT_FALSE(written);
  EXPECT_THAT(home.texts(), ElementsAre("whole"));
  EXPECT_THAT(home.recall("half"), IsEmpty());
  EXPECT_THAT(home.problems(), IsEmpty());
}

TEST(Mind, AWriteIsRefusedOnceTheFileHasBeenReplaced) {
  TestMind home;
  home.say({"one"});
  std::filesystem::rename(home.files.mind(), home.scratch.path() / "moved");
  EXPECT_THAT(outcome(remember(home.mind(), {"Lost."}, home.task)), HasSubstr("moved or replaced"));
}

TEST(Mind, CodesInMemoryCatchUpWithAnotherProcess) {
  TestMind home;
  const Id id = home.say({"one"}).front();
  Mind other = home.open_again();
  VectorSpace space;
  const auto other_sees_it = [&] {
    const Transaction snapshot = must(other.read());
    return must(other.store().vectors.has(space, 1));
  };
  must(home.mind().write_views(home.task, [&]() -> Result<void> {
    space = TRY(home.store().vectors.create_space("model", std::vector<float>(2)));
    return {};
  }));
  EXPECT_FALSE(other_sees_it());

  must(home.mind().write_views(home.task, [&]() -> Result<void> {
    TRY(home.store().vectors.add(space, std::vector<PassageVector>{{1, {1, 0}}}));
    return home.store().feed.add({Change::Kind::vectors, 1, 1});
  }));
  EXPECT_TRUE(other_sees_it());
  home.forget({id});
  EXPECT_FALSE(other_sees_it());
}

Effects on_faulty_disk() {
  Effects effects = seeded_effects();
  effects.vfs = FaultyDisk::kName;
  return effects;
}

TEST(Durability, EveryWriteIsSyncedBeforeItIsAcknowledged) {
  const FaultyDisk disk;
  TestMind home(on_faulty_disk());
  for (int i = 0; i < 5; ++i) {
    home.mind();
    const std::int64_t before = disk.wal_syncs;
    home.say({"durable"});
    EXPECT_GT(disk.wal_syncs, before);
  }
}

TEST(Durability, ADiskThatFillsAtAnyPointLosesNothingAcknowledged) {
  FaultyDisk disk;
  int refusals = 0;
  for (std::int64_t allowed = 0; allowed == 0 || disk.has_refused; allowed += 3) {
    TestMind home(on_faulty_disk());
    std::vector<std::string> acknowledged;
    disk.fill_up_after(allowed);
    if (auto mind = Mind::open_or_create(home.files, home.effects, home.task)) {
      for (const char* text : {"First fact.", "Second fact."}) {
        const auto stored = remember(*mind, {text}, home.task);
        if (stored) acknowledged.emplace_back(text);
        if (!stored) ++refusals;
        EXPECT_THAT(outcome(stored), testing::AnyOf("ok", HasSubstr("disk_full")));
      }
    }
    disk.operations_left = INT64_MAX;

    home.remember({"With room again."});
    ASSERT_THAT(home.texts(), testing::IsSupersetOf(acknowledged)) << allowed;
    ASSERT_THAT(home.problems(), IsEmpty()) << allowed;
    Mind spare = must(Mind::from_spare(home.files, home.effects, home.task));
    ASSERT_EQ(must(count_items(spare.store())).items, std::ssize(home.texts())) << allowed;
  }
  EXPECT_GT(refusals, 10);
}

TEST(Durability, AnErasureCutShortAtAnyPointIsUndoneOrFinished) {
  FaultyDisk disk;
  int left_pending = 0;
  for (std::int64_t allowed = 0; allowed == 0 || disk.has_refused; allowed += 3) {
    disk.free_up();
    TestMind home(on_faulty_disk());
    home.remember({"I keep bees."});
    const Id secret = home.remember({"I bank at Quillbank."});
    disk.fill_up_after(allowed);
    const auto receipt = forget(home.mind(), {{.ids = {secret.text()}}}, home.task);
    if (receipt && !receipt->pending.empty()) ++left_pending;
    home.close();
    disk.operations_left = INT64_MAX;

    const bool is_gone = home.texts().size() == 1;
    ASSERT_TRUE(is_gone || !receipt) << allowed;
    ASSERT_EQ(bytes_under(home.files.home).contains("uillbank"), !is_gone) << allowed;
    ASSERT_THAT(home.problems(), IsEmpty()) << allowed;
  }
  EXPECT_GT(left_pending, 5);
}

TEST(Spare, HoldsTheFactsWithTheirStatusAndNothingErased) {
  TestMind home;
  home.say({"A message."});
  const Id lisbon = home.remember({"I live in Lisbon."});
  const Id porto = home.remember({.text = "I live in Porto.", .supersedes = {lisbon.text()}});
  home.forget({porto});
  home.remember({"I keep bees."});

  Mind spare = must(Mind::from_spare(home.files, home.effects, home.task));
  const Items items(spare.store(), Scope::owner());

  EXPECT_EQ(must(items.count({})), 2);
  EXPECT_EQ(must(items.get(lisbon.text())).row.status, Status::superseded);
  EXPECT_THAT(must(read_file(home.files.spare())), Not(HasSubstr("Porto")));
}

TEST(Spare, IsWrittenAnewWhenItIsDamaged) {
  TestMind home;
  home.remember({"One."});
  home.scratch.write(home.files.spare(), std::string(9000, 'x'));
  home.remember({"Two."});
  Mind spare = must(Mind::from_spare(home.files, home.effects, home.task));
  EXPECT_EQ(must(count_items(spare.store())).items, 2);
}

}  // namespace
}  // namespace keepstone
