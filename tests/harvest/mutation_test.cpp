#include <random>

#include "fuzz/targets.h"
#include "support/support.h"

namespace keepstone {
namespace {

void mutate(std::string& bytes, std::mt19937& random) {
  const std::size_t at = random() % (bytes.size() + 1);
  const std::string piece = bytes.substr(random() % (bytes.size() + 1), random() % 24);
  switch (random() % 4) {
    case 0: bytes.erase(at, random() % 12); break;
    case 1: bytes.insert(at, piece); break;
    case 2: bytes.insert(at, 1, static_cast<char>(random())); break;
    default: bytes.resize(at + ((bytes.size() - at) / 2));
  }
}

/// A broken promise stops the program. `./dev fuzz` looks much further.
TEST(Parsers, KeepTheirPromisesOnMutatedFiles) {
  for (const FuzzTarget& target : fuzz_targets()) {
    int seeds = 0;
    for (const Path& seed :
         std::filesystem::directory_iterator(Path(FIXTURES "/../fuzz/seeds") / target.name)) {
      ++seeds;
      std::mt19937 random(9);
      const std::string original = must(read_file(seed));
      for (int trial = 0; trial < 400; ++trial) {
        std::string bytes = original;
        for (int step = 0; step < trial % 6; ++step) mutate(bytes, random);
        target.run(bytes);
      }
    }
    EXPECT_GT(seeds, 0) << target.name;
  }
}

}  // namespace
}  // namespace keepstone
