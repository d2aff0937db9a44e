#include "access/audit_chain.h"
#include "access/audit_query.h"
#include "access/jobs.h"
#include "access/pseudonyms.h"
#include "access/registry_copy.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

/// A home's audit, with a clock that the test moves.
struct AuditedHome {
  void log(const std::string& who, const std::string& operation, int times = 1) {
    for (int i = 0; i < times; ++i) audit.note({now, who, "http", operation, "work", "ok"});
    must(audit.flush());
  }

  /// One call a day, pruned as a server would.
  void live(int days, std::int64_t kept_days) {
    for (int day = 0; day < days; ++day, now += kDay) {
      log("app", "recall");
      must(prune_audit(registry, kept_days));
    }
  }

  /// Oldest first, as "who operation".
  std::vector<std::string> calls() {
    std::vector<std::string> lines;
    for (const Access& entry : must(audit.entries("", 0, INT64_MAX)))
      lines.insert(lines.begin(), fmt("{} {}", entry.who, command_of(entry)));
    return lines;
  }

  std::vector<std::string> hashes() {
    std::vector<std::string> all;
    must(registry.read([&](Database& db) {
      return walk_chain(db, [&](const AuditRow& row) -> Result<void> {
        all.push_back(row.hash);
        return {};
      });
    }));
    return all;
  }

  Result<void> sql(const std::string& script) {
    return registry.write([&](Database& db) { return db.script(script); });
  }
  void adopt(const std::string& copy) { must(adopt_registry(registry, copy, task)); }
  std::optional<std::int64_t> first_break() { return must(audit.first_break()); }

  Scratch scratch;
  Time now = noon_on("2026-01-01");
  Registry registry{scratch.path(), {[this] { return now; }, Effects::real().fill_random}};
  Audit audit{registry};
  Task task;
};

constexpr const char* kNoTriggers = "DROP TRIGGER audit_never_changes; DROP TRIGGER audit_stays; ";

TEST(AuditChain, TheTableRefusesAChangeOrARemoval) {
  AuditedHome home;
  home.log("app", "recall", 3);
  EXPECT_FALSE(home.sql("UPDATE audit SET outcome = 'forbidden'"));
  EXPECT_FALSE(home.sql("DELETE FROM audit WHERE number = 1"));
  EXPECT_THAT(home.calls(), testing::SizeIs(3));
}

TEST(AuditChain, ItNamesTheFirstEntryThatWasChangedOrRemoved) {
  const std::map<std::string, std::int64_t> tamperings = {
      {"DELETE FROM audit WHERE number = 1", 1},
      {"DELETE FROM audit WHERE number = 3", 3},
      {"DELETE FROM audit WHERE number = 5", 5},
      {"UPDATE audit SET who = '' WHERE number = 2", 2},
      {"UPDATE audit SET details = 'options=yes' WHERE number = 4", 4},
      // A pruning that no entry accounts for.
      {"UPDATE audit_ends SET first = 3, before_first = (SELECT hash FROM audit WHERE number = 2);"
       "DELETE FROM audit WHERE number < 3",
       3}};
  for (const auto& [tampering, number] : tamperings) {
    AuditedHome home;
    home.log("app", "recall", 5);
    ASSERT_EQ(home.first_break(), std::nullopt);
    must(home.sql(kNoTriggers + tampering));
    home.log("app", "recall");
    EXPECT_EQ(home.first_break(), number) << tampering;
  }
}

TEST(AuditChain, PruningKeepsTheLeastDaysAndAChainThatChecks) {
  AuditedHome home;
  home.live(200, /*kept_days=*/1);
  const Time oldest = must(home.audit.entries("app", 0, INT64_MAX)).back().at;
  EXPECT_GE(home.now - oldest, kLeastAuditDays * kDay);
  EXPECT_LE(home.now - oldest, (kLeastAuditDays + 4) * kDay);
  EXPECT_THAT(home.calls(), testing::Contains("(keepstone) audit prune"));
  EXPECT_EQ(home.first_break(), std::nullopt);
  must(home.sql(
      fmt("{} DELETE FROM audit WHERE number = (SELECT first FROM audit_ends)", kNoTriggers)));
  EXPECT_NE(home.first_break(), std::nullopt);
}

TEST(AuditChain, AClockThatIsBrieflyYearsAheadPrunesNothing) {
  AuditedHome home;
  home.live(3, 180);
  home.now += 3650 * kDay;
  for (int hour = 0; hour < 5; ++hour, home.now += kHour) {
    home.log("app", "recall");
    must(prune_audit(home.registry, 180));
  }
  EXPECT_THAT(home.calls(), testing::SizeIs(8));
}

TEST(AuditChain, PruningDoesNotHideABreak) {
  AuditedHome home;
  home.live(5, 180);
  must(home.sql(fmt("{} UPDATE audit SET who = '' WHERE number = 3", kNoTriggers)));
  home.now += 400 * kDay;
  home.live(4, 180);
  EXPECT_THAT(home.calls(), testing::Contains("(keepstone) audit prune"));
  EXPECT_EQ(home.first_break(), 3);
}

TEST(AuditChain, StrangersAreLoggedOnceAMinute) {
  AuditedHome home;
  for (int second = 0; second < 150; ++second, home.now += kSecond)
    home.audit.note_stranger("http");
  EXPECT_THAT(home.calls(), testing::SizeIs(3));
}

TEST(AuditChain, ARegistryOfFormatOneKeepsItsEntries) {
  AuditedHome home;
  must(home.sql(R"(
DROP TABLE audit; DROP TABLE audit_ends; DROP TABLE pseudonyms; PRAGMA user_version = 1;
CREATE TABLE audit (number INTEGER PRIMARY KEY, at, who, transport, operation, minds, outcome, ids, hash);
INSERT INTO audit VALUES (1, 5, 'codex', 'mcp', 'recall', 'personal work', 'ok', x'', x''))"));
  Registry reopened(home.scratch.path(), Effects::real());
  Audit audit(reopened);
  EXPECT_EQ(must(audit.entries("codex", 0, 9)).at(0).minds, "personal work");
  EXPECT_EQ(must(audit.first_break()), std::nullopt);
}

TEST(AuditNames, AnErasedNameIsInNoFileAndItsEntriesStay) {
  AuditedHome home;
  must(home.audit.charge({.name = "zqxvort"}, std::vector<Id>(1)));
  must(note_run(home.registry, "recording of zqxvort", ""));
  home.log("zqxvort", "recall", 2);
  home.audit.note({.at = home.now, .operation = "token", .action = "revoke", .about = "zqxvort"});
  home.log("other", "recall");
  const std::vector<std::string> before = home.hashes();

  must(erase_name(home.registry, "zqxvort"));

  EXPECT_THAT(bytes_under(home.scratch.path()), Not(HasSubstr("zqxvort")));
  EXPECT_EQ(home.hashes(), before);
  const std::vector<Access> entries = must(home.audit.entries("", 0, 9));
  EXPECT_EQ(entries.at(0).who, "other");
  EXPECT_THAT(entries.at(3).who, testing::StartsWith("anon."));
  EXPECT_EQ(entries.at(1).about, entries.at(3).who);
  EXPECT_THAT(must(home.audit.entries(entries.at(3).who, 0, 9)), testing::SizeIs(2));
}

TEST(AuditCopy, OnANewMachineItKeepsItsHashesAndTheFirstCallsThere) {
  AuditedHome old;
  EXPECT_EQ(must(copy_registry(old.registry)), "");
  must(grant_to_token(old.registry, {.name = "app"}));
  old.log("app", "recall", 2);
  AuditedHome fresh;
  fresh.now += kDay;
  fresh.log("", "config");

  for (int time = 0; time < 2; ++time) fresh.adopt(must(copy_registry(old.registry)));

  EXPECT_THAT(fresh.calls(),
              ElementsAre("app recall", "app recall", " config", "(keepstone) audit adopt"));
  EXPECT_EQ(fresh.hashes().at(1), old.hashes().at(1));
  EXPECT_EQ(fresh.first_break(), std::nullopt);
  EXPECT_THAT(must(list_grants(fresh.registry)), testing::IsEmpty());
}

TEST(AuditCopy, AHomeWithAHistoryKeepsItsHashesAndGainsWhatItLacks) {
  AuditedHome old;
  AuditedHome busy;
  busy.now += kDay;
  busy.log("app", "remember");
  const std::string own = busy.hashes().at(0);
  old.log("app", "recall");
  busy.adopt(must(copy_registry(old.registry)));
  old.log("app", "recall");
  busy.adopt(must(copy_registry(old.registry)));

  EXPECT_EQ(busy.hashes().at(0), own);
  EXPECT_THAT(must(busy.audit.entries("app", 0, 9)), testing::SizeIs(3));
  EXPECT_EQ(busy.first_break(), std::nullopt);
}

TEST(AuditCopy, AnOldCopyBringsBackNoErasedNameAndNoPrunedEntry) {
  AuditedHome home;
  home.log("zqxvort", "recall");
  const std::string copy = must(copy_registry(home.registry));
  AuditedHome twin;
  twin.adopt(copy);
  must(erase_name(home.registry, "zqxvort"));
  home.now += 400 * kDay;
  home.live(2, 180);
  const std::vector<std::string> before = home.hashes();

  home.adopt(copy);
  twin.adopt(must(copy_registry(home.registry)));

  EXPECT_EQ(home.hashes(), before);
  EXPECT_THAT(bytes_under(home.scratch.path()), Not(HasSubstr("zqxvort")));
  EXPECT_THAT(bytes_under(twin.scratch.path()), Not(HasSubstr("zqxvort")));
}

TEST(AuditCopy, OneThatWasAlteredIsMarkedAndOneThatIsCutIsRefused) {
  AuditedHome old;
  old.log("app", "recall", 3);
  must(old.sql(fmt("{} DELETE FROM audit WHERE number = 2", kNoTriggers)));
  const std::string copy = must(copy_registry(old.registry));
  AuditedHome fresh;

  EXPECT_THAT(outcome(adopt_registry(fresh.registry, copy.substr(0, copy.size() - 3), fresh.task)),
              HasSubstr("damaged"));
  EXPECT_FALSE(fresh.registry.exists());
  fresh.adopt(copy);
  EXPECT_THAT(fresh.task.notices, ElementsAre(HasSubstr("altered")));
  EXPECT_EQ(must(fresh.audit.entries("", 0, 1)).at(0).detail("intact"), "no");
}

}  // namespace
}  // namespace keepstone
