// KEEPSTONE_LIVES=N tries that many seeds. Otherwise a sample is tried.

#include <fstream>

#include "base/text.h"
#include "facts/remember.h"
#include "memory/classification.h"
#include "memory/erasure.h"
#include "memory/verification.h"
#include "simulation/life.h"

namespace keepstone {
namespace {

/// The id of an item, as a list of one. Empty if there is none.
std::vector<std::string> any_item(Life& life, Mind& mind, const Filter& filter = {}) {
  const Transaction snapshot = must(mind.read());
  const auto rows = must(Items(mind.store(), Scope::everything()).list(filter));
  if (rows.empty()) return {};
  const Position position = rows[life.random() % rows.size()].position;
  return {must(mind.store().log.read_envelope(position)).id.text()};
}

void do_something(Life& life, Mind& mind) {
  Task task;
  const auto privacy = static_cast<Privacy>(life.random() % kPrivacyNames.size());
  Statement statement{
      .text = fmt("I live in {}.", std::array{"Ghent", "Tartu", "Leeds"}.at(life.random() % 3)),
      .at = noon_on("2025-01-01") + (static_cast<Time>(life.random() % 300) * kDay),
      .judges = Judges{}};
  const std::vector<std::string> item = any_item(life, mind);
  switch (life.random() % 10) {
    case 0: must(import_history(mind, life.history(3))); return;
    case 1:
      std::ofstream(life.outside / "note.md") << "# Days\n[[Plans]]\n" << life.sentence();
      must(import_history(mind, life.outside / "note.md"));
      return;
    case 2: must(consolidate_without_model(mind)); return;
    case 3:
      if (!item.empty()) must(classify(mind, {.ids = item}, privacy, false, task));
      return;
    case 4:
      if (!item.empty()) must(forget(mind, {.selection = {.ids = item}}, task));
      return;
    case 5:
      statement.kind = Kind::procedure;
      statement.trigger = "moving house";
      break;
    case 6: statement.supersedes = any_item(life, mind, {.kind = Kind::fact}); break;
    case 7: statement.from = item; break;
    case 8: statement.privacy = privacy; break;
    default: break;
  }
  // A refusal, such as of a correction dated before its fact, is part of a life too.
  const auto remembered = remember(mind, statement, task);
  ASSERT_TRUE(remembered || remembered.error().code == Errc::invalid_input) << outcome(remembered);
}

TEST(SoundMind, VerifyFindsNothingWhateverWasDone) {
  const std::int64_t lives = must(parse_integer(environment("KEEPSTONE_LIVES").value_or("8")));
  for (std::uint64_t seed = 0; std::cmp_less(seed, lives); ++seed) {
    Life life(seed);
    Task task;
    Mind mind = must(Mind::open_or_create(life.files, seeded_effects(seed), task));
    for (int step = 1; step <= 40; ++step) {
      do_something(life, mind);
      if (step % 10 != 0) continue;
      const auto problems = must(verify_mind(life.files, mind.effects(), task)).problems;
      EXPECT_THAT(problems, IsEmpty()) << "seed " << seed << ", step " << step;
      if (!problems.empty()) break;
    }
  }
}

}  // namespace
}  // namespace keepstone
