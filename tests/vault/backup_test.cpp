#include "vault/backup.h"

#include <random>

#include "support/properties.h"
#include "support/test_mind.h"
#include "vault/restore.h"
#include "vault/trial_restore.h"

namespace keepstone {
namespace {

PROPERTY(EventRecord, AnyBytesSurviveALineOfJson) {
  const auto bytes = rc::gen::oneOf(rc::gen::arbitrary<std::string>(), awkward_text());
  const Effects effects = seeded_effects(*rc::gen::arbitrary<std::uint32_t>());
  Body body{.agent_id = *bytes, .actors = {*bytes}, .source_ref = *bytes, .project = *bytes};
  if (*rc::gen::arbitrary<bool>()) body.occurred_at = *rc::gen::arbitrary<std::int64_t>();
  body.set("data", *bytes);
  EventRecord record{.salt = effects.random<16>(), .checkpoint = *bytes};
  record.event = {
      7,
      {.id = Id::generate(effects),
       .type = *bytes,
       .recorded_at = *rc::gen::arbitrary<std::int64_t>(),
       .flags = *rc::gen::arbitrary<std::uint64_t>(),
       .extensions = {{"later", *bytes}},
       .refs = {{static_cast<RefType>(*rc::gen::inRange(0, 30)), Id::generate(effects)}},
       .commitment = commit_to(bytes_of(record.salt), encode(body))},
      body};
  const std::string line = to_line(to_json(record));
  const EventRecord back = must(parse_record(line));
  RC_ASSERT(back.event.envelope == record.event.envelope && back.event.body == body);
  RC_ASSERT(back.checkpoint == record.checkpoint);
  RC_ASSERT(!parse_record(line.substr(0, *rc::gen::inRange<std::size_t>(0, line.size()))));
}

class BackedUpMind : public testing::Test {
 protected:
  std::vector<std::string> restored_texts() {
    const UnlockedBackup backup = must(UnlockedBackup::open(folder.path, "words"));
    TestMind elsewhere;
    elsewhere.close();
    must(restore_mind(must(stored_in(backup, own.task)).front(), elsewhere.files, elsewhere.effects,
                      own.task));
    EXPECT_THAT(elsewhere.problems(), IsEmpty());
    return elsewhere.texts();
  }

  TestMind own;
  BackupFolder folder =
      must(BackupFolder::create(own.scratch.path() / "usb", "words", own.effects, 2));
};

TEST_F(BackedUpMind, RestoresAsTheMindIsAfterAnyMixOfWritesErasuresAndBackups) {
  std::mt19937 random(8);
  for (int round = 0; round < 8; ++round) {
    for (int step = 0; step < 6; ++step) {
      const std::vector<Item> items = own.items();
      const auto any_item = [&] { return items[random() % items.size()].id(); };
      const auto choice = items.empty() ? 0 : random() % 6;
      if (choice < 2) own.say({fmt("kiln {}", random()), fmt("glaze {}", random())});
      if (choice == 2) {
        Draft fact = message(fmt("clay {}", random()));
        fact.type = name_of(Kind::fact);
        fact.refs = {{RefType::derived_from, any_item()}};
        own.record(std::move(fact));
      }
      if (choice == 3) own.forget({any_item()});
      if (choice == 4) must(back_up(own.mind(), folder, own.task));
      if (choice == 5) must(erase_from_backup(own.mind(), folder, own.task));
    }
    must(back_up(own.mind(), folder, own.task));
    EXPECT_EQ(must(try_restoring(own.mind(), folder, own.task)),
              std::min<std::int64_t>(20, std::ssize(own.items())));
    if (!own.items().empty()) own.forget({own.items().front().id()});
    must(erase_from_backup(own.mind(), folder, own.task));
    EXPECT_EQ(restored_texts(), own.texts());
  }
}

TEST_F(BackedUpMind, RewritesOnlyThePackThatHeldWhatIsErased) {
  Draft large{.type = "a later type"};
  large.body.set("data", std::string(4'000'000, 'x'));
  const Id first = own.say({"The kiln is electric."}).front();
  own.record(large);
  own.say({"I keep bees."});
  must(back_up(own.mind(), folder, own.task));
  const Shelf shelf(must(folder.shelves()).front(), folder, own.store().identity);
  const std::vector<Pack> before = must(must(shelf.manifest())).packs;
  own.forget({first});
  must(erase_from_backup(own.mind(), folder, own.task));
  ASSERT_EQ(before.size(), 2U);
  EXPECT_FALSE(path_exists(shelf.path() / before[0].file));
  EXPECT_TRUE(shelf.is_whole(before[1]));
  EXPECT_THAT(restored_texts(), ElementsAre("I keep bees."));
}

TEST_F(BackedUpMind, KeepsWhatWasTakenInAgainAfterItsErasure) {
  Draft draft = message("The kiln is electric.");
  draft.origin = own.effects.random<16>();
  const Id first = own.record(draft);
  must(back_up(own.mind(), folder, own.task));
  own.forget({first});
  draft.refs = {
      {RefType::readmitted_by, own.record({.type = kReadmissionEvent, .flags = kMustUnderstand})}};
  own.record(draft);
  must(back_up(own.mind(), folder, own.task));
  EXPECT_THAT(restored_texts(), ElementsAre("The kiln is electric."));
}

TEST_F(BackedUpMind, FailsItsTrialWhenTheMindAnswersOtherwise) {
  own.say({"The kiln is electric.", "I keep bees."});
  must(back_up(own.mind(), folder, own.task));
  own.tamper("UPDATE items SET status = 1 WHERE position = 2");
  EXPECT_THAT(outcome(try_restoring(own.mind(), folder, own.task)), HasSubstr("answers otherwise"));
}

TEST_F(BackedUpMind, NeverTakesDamageFromTheMind) {
  own.say({"The kiln is electric."});
  must(back_up(own.mind(), folder, own.task));
  own.say({"I keep bees."});
  own.tamper("UPDATE bodies SET salt = zeroblob(16) WHERE position > 1");
  EXPECT_THAT(outcome(back_up(own.mind(), folder, own.task)), HasSubstr("corrupt"));
  EXPECT_THAT(restored_texts(), ElementsAre("The kiln is electric."));
}

}  // namespace
}  // namespace keepstone
