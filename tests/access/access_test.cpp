#include "access/audit.h"
#include "access/bindings.h"
#include "access/caller.h"
#include "access/jobs.h"
#include "base/places.h"
#include "support/properties.h"
#include "support/test_mind.h"

namespace keepstone {
namespace {

std::vector<Id> ids(int first, int count) {
  std::vector<Id> list(static_cast<std::size_t>(count));
  for (Id& id : list) id.bytes[0] = static_cast<std::uint8_t>(first++);
  return list;
}

class Registered : public testing::Test {
 protected:
  Scratch scratch;
  Time now = noon_on("2026-06-17");
  Registry registry{scratch.path(), {[this] { return now; }, seeded_effects().fill_random}};
  Audit audit{registry};
};

TEST_F(Registered, ATokenIsKeptOnlyAsAHashAndIsNoAgentsName) {
  const std::string token = must(grant_to_token(registry, {.name = "app", .minds = {"a", "b"}}));
  EXPECT_THAT(must(must(grant_of_token(registry, token))).minds, ElementsAre("a", "b"));
  EXPECT_THAT(bytes_under(scratch.path()), Not(HasSubstr(token.substr(4))));
  EXPECT_FALSE(must(grant_of_token(registry, token + "0")));
  EXPECT_FALSE(must(grant_of_token(registry, "")));
  EXPECT_FALSE(must(grant_of_agent(registry, "app")));
  EXPECT_THAT(outcome(grant_to_agent(registry, {.name = "app"})), HasSubstr("is taken"));

  std::string said = "My key is " + token;
  EXPECT_EQ(mask_secrets(said), 1);
}

TEST_F(Registered, ABudgetCountsDifferentItemsForAnHourAcrossProcesses) {
  const Grant grant{.name = "app", .read_budget = 10};
  must(audit.charge(grant, ids(0, 8)));
  audit.note({.who = "app"});
  must(audit.flush());

  Audit elsewhere(registry);
  EXPECT_EQ(outcome(elsewhere.charge(grant, ids(0, 8))), "ok");
  EXPECT_THAT(outcome(elsewhere.charge(grant, ids(8, 3))), HasSubstr("over_limit"));
  EXPECT_EQ(outcome(elsewhere.charge(grant, ids(8, 2))), "ok");
  EXPECT_THAT(outcome(elsewhere.charge(grant, ids(20, 1))), HasSubstr("over_limit"));
  now += kHour;
  EXPECT_EQ(outcome(audit.charge(grant, ids(30, 10))), "ok");
}

TEST_F(Registered, TheInnermostBoundFolderDecidesAndANameIsNoPrefix) {
  const Path work = real_path(scratch.path()) / "work";
  must(bind_folder(registry, {work, "", "outer"}));
  must(bind_folder(registry, {work / "client", "example.com/client", "inner"}));
  const Bindings bindings = must(Bindings::load(registry));
  EXPECT_EQ(bindings.mind_of_path((work / "client/src").native()), "inner");
  EXPECT_EQ(bindings.mind_of_path((work / "client/../notes").native()), "outer");
  EXPECT_EQ(bindings.mind_of_path(work.string() + "shop"), "");
  EXPECT_EQ(bindings.mind_of_project("example.com/client"), "inner");
  EXPECT_EQ(bindings.mind_of_project(""), "");
}

TEST_F(Registered, AJobIsOverdueAfterMissingTwoTurnsAndAFailureIsNoTurn) {
  must(schedule_job(registry, "import", kHour));
  now += 90 * kMinute;
  must(note_run(registry, "import", ""));
  now += 2 * kHour;
  must(note_run(registry, "import", "The disk is full."));
  const JobRecord job = must(list_jobs(registry)).at(0);
  EXPECT_FALSE(job.is_overdue(now));
  EXPECT_TRUE(job.is_overdue(now + kMinute));
  EXPECT_EQ(job.fault, "The disk is full.");
}

PROPERTY(Consent, PrivateItemsReachOnlyAProviderNamedSinceItWasLastWithdrawn) {
  Policy policy;
  bool is_named = false;
  for (int steps = *rc::gen::inRange(0, 12); steps > 0; --steps) {
    const Consent consent{
        *rc::gen::element(ConsentKind::cloud, ConsentKind::use, ConsentKind::sensors),
        *rc::gen::element<std::string>("*", "acme", "other"), *rc::gen::arbitrary<bool>(),
        *rc::gen::element(Privacy::restricted, Privacy::private_, Privacy::shareable)};
    policy.apply(consent);
    if (consent.kind != ConsentKind::cloud) continue;
    if (consent.subject == "acme")
      is_named = consent.is_given && consent.strictest <= Privacy::private_;
    if (consent.subject == "*" && !consent.is_given) is_named = false;
  }
  RC_ASSERT((policy.reach(ConsentKind::cloud, "acme") == Privacy::private_) == is_named);
  Task task;
  const Scope scope =
      Caller{{.name = "app", .provider = "acme"}}.scope_under(policy, "personal", task);
  RC_ASSERT(!scope.allows(Privacy::restricted) && (is_named || !scope.allows(Privacy::private_)));
}

TEST(Consent, HoldsInTheSpareCopyAndAfterARebuild) {
  TestMind home;
  must(record_consent(home.mind(),
                      {ConsentKind::sensors, "microphone", true, Privacy::private_, "Dictation"},
                      home.task));
  must(record_consent(home.mind(), {ConsentKind::use, "app", false}, home.task));
  Mind spare = must(Mind::from_spare(home.files, home.effects, home.task));
  home.rebuild();
  for (Mind* mind : {&spare, &home.mind()}) {
    const Policy policy = must(Policy::load(*mind));
    EXPECT_TRUE(policy.allows(ConsentKind::sensors, "microphone"));
    EXPECT_FALSE(policy.allows(ConsentKind::sensors, "camera"));
    EXPECT_FALSE(policy.allows(ConsentKind::use, "app"));
    EXPECT_TRUE(policy.allows(ConsentKind::use, "other"));
  }
}

}  // namespace
}  // namespace keepstone
