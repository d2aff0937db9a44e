#include "assistant/plans.h"

#include "support/test_mind.h"

namespace keepstone {
namespace {

/// One of two commands, with the evidence of each.
class Planned : public testing::Test {
 protected:
  Planned() {
    const Id trace = mind.say({"run two things"}).front();
    Goal root{.text = "both"};
    for (const char* command : {"a", "b"})
      root.goals.push_back({.text = command, .call = ToolCall{ToolName::command, command}});
    write([&](Recorder& recorder) -> Result<void> {
      id = TRY(record_plan(recorder, root, trace));
      return {};
    });
    evidence = mind.item(mind.say({"output"}).front()).envelope;
  }

  void write(const std::function<Result<void>(Recorder&)>& change) {
    EXPECT_EQ(outcome(mind.mind().write(mind.task, change)), "ok");
  }

  Goal root() {
    const Transaction snapshot = must(mind.mind().read());
    return must(read_plan(mind.store(), id.text())).root;
  }

  void achieve(const Goal& goal, const SigningKey& key) {
    const Attestation attestation{evidence, key};
    write([&](Recorder& recorder) {
      return record_progress(recorder, goal, GoalState::achieved, "", &attestation);
    });
  }

  SigningKey own_key() { return must(mind.mind().signing_key(mind.task)); }

  TestMind mind;
  Id id;
  Envelope evidence;
};

TEST_F(Planned, IsAchievedOnlyWhenEveryStepIs) {
  achieve(root().goals[0], own_key());
  EXPECT_EQ(root().state, GoalState::pending);
  achieve(root().goals[1], own_key());
  mind.rebuild();
  EXPECT_EQ(root().state, GoalState::achieved);
}

TEST_F(Planned, AStepThatIsOnlySaidToBeDoneIsNot) {
  const Goal goal{.id = root().goals[0].id};
  write([&](Recorder& recorder) { return record_progress(recorder, goal, GoalState::achieved); });
  EXPECT_EQ(root().state, GoalState::failed);
}

TEST_F(Planned, AnotherKeysWordDoesNotCount) {
  TestMind other(seeded_effects(2));
  other.say({"hello"});
  achieve(root().goals[0], must(other.mind().signing_key(other.task)));
  EXPECT_EQ(root().state, GoalState::failed);
}

TEST_F(Planned, EvidenceOfAnotherCommandDoesNotCount) {
  const Goal goal{.call = ToolCall{ToolName::command, "something else"}, .id = root().goals[0].id};
  achieve(goal, own_key());
  EXPECT_EQ(root().state, GoalState::failed);
}

}  // namespace
}  // namespace keepstone
