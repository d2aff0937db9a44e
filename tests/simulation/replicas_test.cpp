// KEEPSTONE_REPLICAS=FIRST-LAST runs those seeds. Otherwise a few are run.

#include <iostream>

#include "base/text.h"
#include "simulation/fleet.h"

namespace keepstone {
namespace {

constexpr int kStepsOfAFleet = 70;

TEST(Replicas, EndWithIdenticalViewsWhateverBefallsThem) {
  const std::string range = environment("KEEPSTONE_REPLICAS").value_or("13-24");
  const std::int64_t last = must(parse_integer(range.substr(range.find('-') + 1)));
  std::map<std::string, std::int64_t> tally;
  for (auto seed = must(parse_integer(range.substr(0, range.find('-')))); seed <= last; ++seed) {
    Fleet fleet(static_cast<std::uint64_t>(seed));
    std::string complaint;
    try {
      fleet.live(kStepsOfAFleet);
      complaint = fleet.settle();
    } catch (const std::runtime_error& fault) {
      complaint = fault.what();
    }
    EXPECT_EQ(complaint, "") << "seed " << seed << ": " << fleet.story;
    ++tally[complaint.empty() ? "runs that agree" : "runs that do not"];
    for (const auto& [what, count] : fleet.tally) tally[what] += count;
  }
  for (const auto& [what, count] : tally) std::cout << fmt("{}: {}\n", what, count);
  EXPECT_GT(tally["runs that agree"], 0);
}

TEST(Replicas, TheSimulationSeesTextThatShouldHaveGone) {
  Fleet fleet(1);
  fleet.live(kStepsOfAFleet / 2);
  fleet.loses_an_erasure = true;
  EXPECT_THAT(fleet.settle(), HasSubstr("is still there"));
}

}  // namespace
}  // namespace keepstone
