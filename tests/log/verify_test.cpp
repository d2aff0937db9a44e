#include <random>

#include "log/merkle.h"
#include "memory/verification.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

using testing::AllOf;

/// The genesis is at position 1, and each message, written alone, follows.
class Verify : public testing::Test {
 protected:
  void SetUp() override {
    for (const char* text : {"first", "second", "third", "fourth"})
      ids.push_back(home.say({text}).front().text());
  }

  std::string problem_after(const std::string& sql) {
    home.tamper(sql);
    const std::vector<std::string> problems = home.problems();
    return problems.empty() ? "none" : problems.front();
  }

  static std::string deleting(const std::string& where) {
    return fmt(
        "DELETE FROM envelopes WHERE {0}; DELETE FROM bodies WHERE {0}; DELETE FROM leaves WHERE "
        "{0};",
        where);
  }

  static std::string swapping(const std::string& table) {
    return fmt(
        "UPDATE {0} SET position = -position WHERE position IN (3, 4);"
        "UPDATE {0} SET position = 7 + position WHERE position < 0;",
        table);
  }

  TestMind home;
  std::vector<std::string> ids;
};

TEST_F(Verify, AnUntouchedMindHasNoProblemAndNoNotice) {
  const Verification verdict = must(verify_mind(home.files, home.effects, home.task));
  EXPECT_EQ(verdict.events, 5);
  EXPECT_THAT(verdict.problems, IsEmpty());
  EXPECT_THAT(home.task.notices, IsEmpty());
}

TEST_F(Verify, TriggersRefuseToChangeHistory) {
  for (const char* sql : {"UPDATE envelopes SET type = 'x'", "DELETE FROM envelopes",
                          "UPDATE bodies SET bytes = x'00'", "DELETE FROM bodies"}) {
    EXPECT_FALSE(home.store().db.script(sql)) << sql;
  }
}

TEST_F(Verify, NamesAChangedBody) {
  EXPECT_THAT(problem_after("UPDATE bodies SET bytes = CAST(replace(bytes, 'second', 'secund') AS "
                            "BLOB) WHERE position = 3"),
              AllOf(HasSubstr(ids[1]), HasSubstr("changed"), Not(HasSubstr("sec"))));
  EXPECT_THAT(outcome(Items(home.store(), Scope::owner()).get(ids[1])), HasSubstr("corrupt"));
  EXPECT_THAT(home.texts(), ElementsAre("first", "third", "fourth"));
}

TEST_F(Verify, NamesAChangedEnvelope) {
  EXPECT_THAT(
      problem_after("UPDATE envelopes SET bytes = CAST(bytes || 'x' AS BLOB) WHERE position = 3"),
      AllOf(HasSubstr(ids[1]), HasSubstr("changed")));
}

TEST_F(Verify, NamesAChangedLookUpColumn) {
  EXPECT_THAT(problem_after("UPDATE envelopes SET origin = zeroblob(16) WHERE position = 4"),
              HasSubstr(ids[2]));
}

TEST_F(Verify, NamesAForgeryWhoseHashesAreAllConsistent) {
  Event event = must(home.store().log.read(3));
  const std::string body = encode(message("forged").body);
  event.envelope.commitment = commit_to("0123456789abcdef", body);
  const std::string envelope = encode(event.envelope);

  EXPECT_THAT(
      problem_after(fmt("UPDATE bodies SET salt = CAST('0123456789abcdef' AS BLOB), bytes = x'{}' "
                        "WHERE position = 3;"
                        "UPDATE envelopes SET bytes = x'{}' WHERE position = 3;"
                        "UPDATE leaves SET hash = x'{}' WHERE position = 3;",
                        to_hex(body), to_hex(envelope), to_hex(bytes_of(leaf_hash(envelope))))),
      AllOf(HasSubstr(ids[1]), HasSubstr("signed")));
}

TEST_F(Verify, NamesAMissingEnvelope) {
  EXPECT_THAT(problem_after("DELETE FROM envelopes WHERE position = 3"),
              AllOf(HasSubstr(ids[1]), HasSubstr("missing")));
}

TEST_F(Verify, PlacesAnEventOfWhichNothingIsLeft) {
  EXPECT_THAT(problem_after(deleting("position = 3")),
              HasSubstr("missing 1 event, from number 2, just before event " + ids[2]));
}

TEST_F(Verify, ABodyMayGoOnlyByAnErasure) {
  EXPECT_THAT(problem_after("UPDATE bodies SET salt = NULL, bytes = NULL WHERE position = 2"),
              AllOf(HasSubstr(ids[0]), HasSubstr("no erasure")));
}

TEST_F(Verify, NamesAnErasedBodyThatIsBack) {
  const auto column = [&](const char* name) {
    return to_hex(
        must(must(home.store().db.bytes(fmt("SELECT {} FROM bodies WHERE position = 2", name)))));
  };
  const std::string restore =
      fmt("UPDATE bodies SET salt = x'{}', bytes = x'{}' WHERE position = 2", column("salt"),
          column("bytes"));
  home.forget({must(Id::parse(ids[0]))});
  EXPECT_THAT(home.problems(), IsEmpty());

  EXPECT_THAT(problem_after(restore), AllOf(HasSubstr(ids[0]), HasSubstr("body again")));
  home.rebuild();
  EXPECT_THAT(home.problems(), IsEmpty());
}

TEST_F(Verify, NamesEnvelopesThatChangedPlaces) {
  EXPECT_THAT(problem_after(swapping("envelopes")),
              AllOf(HasSubstr(ids[2]), HasSubstr("out of order")));
}

TEST_F(Verify, NamesWholeEventsThatChangedPlaces) {
  EXPECT_THAT(problem_after(swapping("envelopes") + swapping("bodies") + swapping("leaves")),
              AllOf(HasSubstr(ids[1]), HasSubstr(ids[2]), HasSubstr("out of order")));
}

TEST_F(Verify, FindsATailCutOffWithItsCheckpoints) {
  EXPECT_THAT(problem_after(deleting("position > 3") +
                            "DELETE FROM checkpoints WHERE size > 3; UPDATE writers SET size = 3"),
              HasSubstr("missing its last 2 events, from number 3, after event " + ids[1]));
}

TEST_F(Verify, FindsAChangedCheckpoint) {
  EXPECT_THAT(problem_after("UPDATE checkpoints SET note = replace(note, char(10) || '3', char(10) "
                            "|| '9') WHERE size = 3"),
              HasSubstr("signature"));
}

TEST_F(Verify, FindsAnItemHiddenFromTheViews) {
  EXPECT_THAT(problem_after("DELETE FROM items WHERE position = 4"),
              AllOf(HasSubstr(ids[2]), HasSubstr("rebuild")));
  home.rebuild();
  EXPECT_THAT(home.problems(), IsEmpty());
}

TEST_F(Verify, FindsAWordMissingFromTheIndex) {
  EXPECT_THAT(problem_after("DELETE FROM postings WHERE segment = 2"), HasSubstr("keyword index"));
}

TEST_F(Verify, AChangedByteIsFoundOrLeavesEveryEventAsItWas) {
  const auto events = [&] {
    std::string all;
    for (Position position = 1; position <= 5; ++position) {
      const Event event = must(home.store().log.read(position));
      all += encode(event.envelope) + encode(must(event.body));
    }
    home.close();
    return all;
  };
  const std::string original_events = events();
  const std::string original = must(read_file(home.files.mind()));
  std::mt19937 random(7);
  int found = 0;
  for (int trial = 0; trial < 400;) {
    std::string changed = original;
    char& byte = changed[random() % changed.size()];
    if (byte == 0) continue;
    ++trial;
    byte = static_cast<char>(byte ^ (1 << (random() % 8)));
    for (const char* side : {"-wal", "-shm"})
      must(remove_file(with_suffix(home.files.mind(), side)));
    home.scratch.write(home.files.mind(), changed);
    const auto verdict = verify_mind(home.files, home.effects, home.task);
    if (!verdict || !verdict->problems.empty()) {
      ++found;
    } else if (Mind::open(home.files, home.effects, home.task)) {
      EXPECT_EQ(events(), original_events);
    }
  }
  EXPECT_GT(found, 200);
}

}  // namespace
}  // namespace keepstone
