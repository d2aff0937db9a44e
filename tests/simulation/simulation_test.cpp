// KEEPSTONE_SIMULATION=FIRST-LAST tries every mishap for those seeds. Otherwise a sample is tried.

#include <iostream>
#include <ranges>

#include "base/text.h"
#include "simulation/trial.h"

namespace keepstone {
namespace {

struct SimulationPlan {
  std::vector<std::uint64_t> seeds = {2, 7};
  /// Of each trial's mishaps, spread evenly. Zero for all.
  std::size_t sample = 20;

  static SimulationPlan chosen() {
    const std::optional<std::string> range = environment("KEEPSTONE_SIMULATION");
    if (!range) return {};
    SimulationPlan plan{{}, 0};
    const std::int64_t last = must(parse_integer(range->substr(range->find('-') + 1)));
    for (std::int64_t seed = must(parse_integer(range->substr(0, range->find('-')))); seed <= last;
         ++seed)
      plan.seeds.push_back(static_cast<std::uint64_t>(seed));
    return plan;
  }
};

void simulate(Deed deed) {
  constexpr int kMostComplaints = 8;
  const SimulationPlan plan = SimulationPlan::chosen();
  ASSERT_THAT(plan.seeds, Not(IsEmpty()));
  for (const std::uint64_t seed : plan.seeds) {
    Trial trial(deed, seed);
    const std::vector<Mishap> mishaps = trial.mishaps();
    // Odd, and no multiple of the number of mishaps for a step, so that it meets each sort.
    std::size_t stride = plan.sample == 0 ? 1 : (mishaps.size() / plan.sample) | 1;
    if (stride % 5 == 0) stride += 2;
    std::int64_t runs = 0;
    int broken = 0;
    for (std::size_t i = (mishaps.size() - 3) % stride; i < mishaps.size(); i += stride, ++runs) {
      const std::string complaint = trial.run(mishaps[i]);
      if (!complaint.empty() && ++broken <= kMostComplaints)
        ADD_FAILURE() << trial.describe(mishaps[i]) << ": " << complaint;
    }
    std::cout << fmt("{} seed {}: {} runs, {} acknowledged, {} distinct, {} broken\n",
                     kDeedNames[std::to_underlying(deed)], seed, runs, trial.acknowledged,
                     trial.distinct, broken)
              << std::flush;
    EXPECT_GT(trial.acknowledged, 0);
    EXPECT_LT(trial.acknowledged, runs);
  }
}

TEST(Simulation, TheFirstWriteMakesAWholeMindOrNone) { simulate(Deed::create); }
TEST(Simulation, AnImportIsKeptOnceAcknowledged) { simulate(Deed::import); }
TEST(Simulation, AFactIsKeptOnceAcknowledged) { simulate(Deed::remember); }
TEST(Simulation, AConsolidationStopsOnlyBetweenSteps) { simulate(Deed::consolidate); }
TEST(Simulation, WhatIsForgottenNeverComesBack) { simulate(Deed::forget); }
TEST(Simulation, ABackupIsTheLastOneOrTheNewOne) { simulate(Deed::backup); }
TEST(Simulation, AConversionLeavesAMindThatOpens) { simulate(Deed::convert); }

// The spare is the one file with a rollback journal, whose checksum misses most torn pages.
TEST(Simulation, ATornJournalNeverDamagesTheSpare) {
  Trial trial(Deed::create, 3);
  int runs = 0;
  for (Mishap mishap : trial.mishaps()) {
    if (mishap.fault != Fault::dead || mishap.unsynced != Unsynced::partly_kept ||
        !trial.describe(mishap).contains("sync personal.spare-journal"))
      continue;
    for (; mishap.draw < 25; ++mishap.draw, ++runs)
      EXPECT_EQ(trial.run(mishap), "") << trial.describe(mishap);
  }
  EXPECT_GT(runs, 0);
}

/// The first complaint, trying the last mishaps first.
std::string complaint_without_sync(Deed deed, std::uint64_t seed, const std::string& ending) {
  Trial trial(deed, seed);
  trial.unsynced_ending = ending;
  const std::vector<Mishap> mishaps = trial.mishaps();
  for (const Mishap& mishap : mishaps | std::views::reverse) {
    if (mishap.fault != Fault::dead || mishap.unsynced != Unsynced::lost || mishap.is_retried)
      continue;
    if (std::string complaint = trial.run(mishap); !complaint.empty()) return complaint;
  }
  return "";
}

TEST(SimulationItself, ComplainsWhenASyncIsLeftOut) {
  EXPECT_THAT(complaint_without_sync(Deed::remember, 0, "-wal"), HasSubstr("was lost"));
  EXPECT_THAT(complaint_without_sync(Deed::backup, 2, "manifest.age.new"), HasSubstr("damaged"));
  EXPECT_THAT(complaint_without_sync(Deed::convert, 0, "keys"), HasSubstr("no wrapped key"));
}

TEST(SimulationItself, SeesTextInATemporaryFileUnlessTheMindIsEncrypted) {
  for (const bool is_encrypted : {false, true}) {
    Life life(1);
    SimulatedDisk disk(life.root, {});
    disk.watched_word = Life::kSpeaker;
    Effects effects = seeded_effects();
    effects.vfs = SimulatedDisk::kVfs;
    if (is_encrypted) must(life.encrypt(effects));
    Task task;
    Mind mind = must(Mind::open_or_create(life.files, effects, task));
    must(mind.store().db.script("PRAGMA cache_size = 12"));
    must(import_history(mind, life.history(400, "I bank at Quillbank.")));
    must(forget_matching(mind, "Quillbank"));

    EXPECT_TRUE(std::ranges::any_of(disk.steps, [](const SimulatedDisk::Step& step) {
      return step.kind == FileStep::Kind::write && step.path.empty();
    }));
    EXPECT_EQ(std::ranges::contains(disk.word_written_to, Path()), !is_encrypted);
    EXPECT_EQ(disk.word_written_to.empty(), is_encrypted);
  }
}

}  // namespace
}  // namespace keepstone
