#include "memory/classification.h"
#include "support/properties.h"
#include "support/syncing.h"
#include "sync/membership.h"
#include "sync/merger.h"

namespace keepstone {
namespace {

struct TwoReplicas : testing::Test {
  TwoReplicas() { pair(desk, laptop, "laptop"); }

  /// All that the desk lacks.
  Batch batch_from_laptop() {
    return must(next_batch(laptop.store(), must(heads_of(desk.store())), 0, {}));
  }

  Result<void> give_to_desk(const Batch& batch) {
    Arrivals arrivals;
    return receive(desk.mind(), batch, arrivals, desk.task);
  }

  static Id import(TestMind& home, const std::string& text, Privacy privacy = Privacy::private_) {
    Draft draft = turn(text, {.privacy = privacy});
    draft.origin = origin_of(home.store().identity.secret, {text});
    return home.record(std::move(draft));
  }

  TestMind desk{seeded_effects(1)};
  TestMind laptop{seeded_effects(2)};
};

TEST_F(TwoReplicas, AnyChangedByteOfABatchIsRefusedAndNothingIsStored) {
  laptop.say({"one", "two"});
  const Batch honest = batch_from_laptop();
  const std::string before = views_of(desk);
  for (std::string Entry::* part : {&Entry::envelope, &Entry::salt, &Entry::body}) {
    for (std::size_t i = 0; i < (honest.entries[0].*part).size(); ++i) {
      Batch forged = honest;
      (forged.entries[0].*part)[i] ^= 1;
      ASSERT_NE(outcome(give_to_desk(forged)), "ok") << i;
    }
  }
  EXPECT_EQ(views_of(desk), before);
  must(give_to_desk(honest));
  EXPECT_THAT(desk.texts(), ElementsAre("one", "two"));
}

TEST_F(TwoReplicas, EventsMustBeSignedByTheirWriterAndComplete) {
  laptop.say({"one", "two"});
  const Batch honest = batch_from_laptop();
  Batch batch = honest;
  batch.entries.pop_back();
  EXPECT_THAT(outcome(give_to_desk(batch)), HasSubstr("not signed"));
  batch = honest;
  batch.entries.erase(batch.entries.begin());
  EXPECT_THAT(outcome(give_to_desk(batch)), HasSubstr("is missing"));
  batch = honest;
  const Id mind = desk.store().identity.id;
  batch.entries.back().checkpoint = sign_checkpoint(
      must(open_checkpoint(honest.entries.back().checkpoint, mind, must(key_of(laptop)))), mind,
      SigningKey(Secret{1}));
  EXPECT_THAT(outcome(give_to_desk(batch)), HasSubstr("not what their writer signed"));
  EXPECT_THAT(desk.texts(), IsEmpty());
}

TEST_F(TwoReplicas, AnUnknownTypeIsKeptUnlessItMustBeUnderstood) {
  const Id unknown = laptop.record({.type = "hologram"});
  must(sync(laptop, desk));
  EXPECT_TRUE(must(desk.store().log.find(unknown)));
  laptop.record({.type = "hologram", .flags = kMustUnderstand});
  EXPECT_THAT(outcome(give_to_desk(batch_from_laptop())), HasSubstr("needs_upgrade"));
  desk.say({"still writable"});
}

TEST_F(TwoReplicas, EventsThatNoKeyCanSignAnyMoreStillTravel) {
  laptop.say({"just before the crash"});
  laptop.tamper("DELETE FROM checkpoints WHERE rowid = (SELECT max(rowid) FROM checkpoints)");
  must(remove_file(laptop.files.key()));
  must(sync(laptop, desk));
  TestMind phone(seeded_effects(3));
  pair(desk, phone, "phone");
  EXPECT_THAT(phone.texts(), ElementsAre("just before the crash"));
  EXPECT_THAT(phone.problems(), IsEmpty());
}

TEST_F(TwoReplicas, ACopyAnswersToEitherIdAndKeepsItsPassages) {
  const Id first = import(desk, "a greyhound");
  laptop.say({"one", "two"}, "other");
  const Id second = import(laptop, "a greyhound", Privacy::restricted);
  const PassageNumber passage = laptop.item(second).row.first_passage;
  must(sync(laptop, desk));
  EXPECT_EQ(laptop.item(second).id(), first);
  EXPECT_EQ(laptop.item(first).row.first_passage, passage);
  EXPECT_EQ(desk.item(first).body.privacy, Privacy::restricted);
  EXPECT_EQ(views_of(desk), views_of(laptop));
  EXPECT_THAT(laptop.problems(), IsEmpty());
  EXPECT_THAT(laptop.forget({second}).items, ElementsAre(first));
}

TEST_F(TwoReplicas, ConcurrentSuccessorsOfAFactAreContested) {
  const Id old = desk.remember({.text = "I live in Lisbon."});
  must(sync(laptop, desk));
  const Id porto = desk.remember({.text = "I live in Porto.", .supersedes = {old.text()}});
  const Id faro = laptop.remember({.text = "I live in Faro.", .supersedes = {old.text()}});
  must(sync(laptop, desk));
  for (const Id& id : {porto, faro}) EXPECT_EQ(laptop.item(id).row.status, Status::contested);
  EXPECT_EQ(views_of(desk), views_of(laptop));
}

TEST_F(TwoReplicas, OfTwoLeasesWithOneEpochTheHigherKeyHolds) {
  TestMind third(seeded_effects(3));
  pair(desk, third, "third");
  must(sync(laptop, desk));
  std::map<PublicKey, std::string> work;
  for (TestMind* home : {&laptop, &third}) {
    must(move_lease(home->mind(), "", home->task));
    const auto role = must(MergerRole::take_or_submit(home->mind(), home->task));
    const std::string text = home == &laptop ? "By the laptop." : "By the third.";
    home->remember({.text = work[must(key_of(*home))] = text});
  }
  must(sync(laptop, third));
  for (TestMind* home : {&laptop, &third}) {
    const Roster roster = must(Roster::load(home->store().db));
    EXPECT_EQ(roster.lease()->epoch, 2);
    EXPECT_TRUE(roster.is_merger(work.rbegin()->first));
    EXPECT_THAT(home->texts(), ElementsAre(work.rbegin()->second));
    const std::vector<Event> proposals = must(stale_proposals(home->store()));
    ASSERT_EQ(proposals.size(), 1);
    EXPECT_EQ(must(proposals.front().body).field(field::kText), work.begin()->second);
    EXPECT_THAT(home->problems(), IsEmpty());
  }
}

TEST_F(TwoReplicas, APartialReplicaCannotWidenItself) {
  TestMind kiosk(seeded_effects(3));
  pair(desk, kiosk, "kiosk", {{Privacy::public_}});
  desk.say({"private words"});
  kiosk.record(draft_pairing({must(key_of(kiosk)), "kiosk"}));
  must(sync(kiosk, desk));
  must(sync(kiosk, desk));
  EXPECT_THAT(bytes_under(kiosk.files.home), Not(HasSubstr("private words")));
}

TEST_F(TwoReplicas, ABodyThatCameWithoutItsTextGetsItLater) {
  TestMind kiosk(seeded_effects(3));
  pair(desk, kiosk, "kiosk", {{Privacy::public_}});
  desk.say({"private words"});
  must(sync(kiosk, desk));
  must(sync(laptop, kiosk));
  EXPECT_EQ(must(laptop.store().log.count_withheld()), 1);
  EXPECT_THAT(laptop.problems(), IsEmpty());
  must(sync(laptop, desk));
  EXPECT_THAT(laptop.recall("private"), ElementsAre("private words"));
  EXPECT_EQ(views_of(desk), views_of(laptop));
}

TEST_F(TwoReplicas, ASyncWithNothingNewAsksOneShortQuestion) {
  desk.say(std::vector<std::string>(500, "words"));
  must(sync(laptop, desk));
  const SyncSide far = must(side_of(desk, laptop));
  std::vector<std::size_t> replies;
  const SyncSide counted = [&](SyncStep step, std::string_view request) {
    const std::string reply = must(far(step, request));
    replies.push_back(reply.size());
    return Result<std::string>(reply);
  };
  must(exchange_events(must(side_of(laptop, desk)), counted, laptop.task));
  EXPECT_THAT(replies, ElementsAre(testing::Lt(150)));
}

PROPERTY(Batch, ReadsBackAndNoOtherBytesReadAsIt) {
  Batch batch{.last = *rc::gen::nonNegative<Position>(), .left = *rc::gen::inRange(0, 1000)};
  for (const std::string& text : *rc::gen::arbitrary<std::vector<std::string>>())
    batch.entries.push_back(
        {"e" + text, text.empty() ? std::nullopt : std::optional(Id{}), text, text});
  std::string bytes = encode(batch);
  RC_ASSERT(encode(must(decode_batch(bytes))) == bytes);
  bytes[*rc::gen::inRange<std::size_t>(0, bytes.size())] = *rc::gen::arbitrary<char>();
  const Result<Batch> changed = decode_batch(bytes);
  if (changed) RC_ASSERT(encode(*changed) == bytes);
}

}  // namespace
}  // namespace keepstone
