#include "index/vector_index.h"

#include <hwy/targets.h>

#include <bit>
#include <cmath>
#include <numeric>
#include <random>

#include "index/vector_kernels.h"
#include "support/support.h"

namespace keepstone {
namespace {

constexpr std::size_t kDimensions = 200;

float dot(const std::vector<float>& a, const std::vector<float>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.F);
}

/// A unit vector near `base`.
std::vector<float> near(std::vector<float> base, float spread, std::mt19937& random) {
  std::normal_distribution<float> noise(0, spread / std::sqrt(float{kDimensions}));
  for (float& value : base) value += noise(random);
  const float length = std::sqrt(dot(base, base));
  for (float& value : base) value /= length;
  return base;
}

TEST(VectorKernels, EveryInstructionSetAgreesWithPlainLoops) {
  std::mt19937_64 random(1);
  std::vector<std::uint64_t> query(7);
  std::vector<std::uint64_t> codes(query.size() * 128);
  std::ranges::generate(query, std::ref(random));
  std::ranges::generate(codes, std::ref(random));
  std::vector<std::uint16_t> expected(128);
  for (std::size_t i = 0; i < codes.size(); ++i) {
    expected[i % 128] += static_cast<std::uint16_t>(std::popcount(codes[i] ^ query[i / 128]));
  }
  std::vector<float> floats(389);
  std::vector<std::int8_t> bytes(floats.size());
  std::ranges::generate(floats, [&] { return static_cast<float>(random() % 17) - 8; });
  std::ranges::generate(bytes, [&] { return static_cast<std::int8_t>(random()); });

  std::set<std::string> tried;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    tried.insert(simd_target());
    std::vector<std::uint16_t> distances(128);
    hamming_distances(query, codes, distances);
    EXPECT_EQ(distances, expected) << simd_target();
    EXPECT_EQ(dot_product(floats, bytes), dot(floats, {bytes.begin(), bytes.end()}))
        << simd_target();
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_GT(tried.size(), 1U);
}

/// Topics inside one narrow cone, as a real model gives.
class Vectors : public testing::Test {
 protected:
  void SetUp() override {
    must(index.reset());
    space = must(index.create_space("model", cone));
    std::vector<float> topic;
    for (PassageNumber passage = 1; passage <= 5000; ++passage) {
      if (passage % 25 == 1) topic = near(cone, 0.4F, random);
      stored.push_back({passage, near(topic, 0.3F, random)});
    }
    must(index.add(space, stored));
  }

  std::vector<Scored> search(const std::vector<float>& query,
                             const PassageFilter& filter = PassageFilter::all()) {
    return must(index.search(space, query, 10, filter));
  }

  std::mt19937 random{5};
  std::vector<float> cone = near(std::vector<float>(kDimensions), 1, random);
  Database db = must(Database::in_memory());
  VectorIndex index{db};
  VectorSpace space;
  std::vector<PassageVector> stored;
};

TEST_F(Vectors, TheQuantisedSearchAgreesWithAnExactScan) {
  int shared = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const std::vector<float> query = near(stored[random() % stored.size()].values, 0.3F, random);
    std::vector<Scored> exact;
    exact.reserve(stored.size());
    for (const auto& [passage, values] : stored)
      exact.push_back({passage, similarity(space, query, values)});
    keep_best(exact, 10);

    const std::vector<Scored> found = search(query);
    EXPECT_NEAR(found.front().score, exact.front().score, 0.005);
    for (const Scored& best : exact)
      shared += std::ranges::contains(found, best.passage, &Scored::passage) ? 1 : 0;
  }
  EXPECT_GE(shared, 190);
}

TEST_F(Vectors, AFilterReachesPassagesThatAreFarFromTheQuery) {
  PassageFilter filter = PassageFilter::none();
  filter.admit(4000, 2);
  EXPECT_EQ(search(stored.front().values, filter).size(), 2U);
}

TEST_F(Vectors, RemovalReachesEveryModelAndLeavesTheRest) {
  const VectorSpace other = must(index.create_space("other", cone));
  EXPECT_EQ(must(index.add(other, std::span(stored).first(3))), 3);
  EXPECT_EQ(must(index.add(other, std::span(stored).first(3))), 0);

  must(index.remove(std::vector<PassageNumber>{2}));

  EXPECT_NE(search(stored[1].values).front().passage, 2);
  EXPECT_EQ(search(stored[2].values).front().passage, 3);
  EXPECT_FALSE(must(index.has(other, 2)));
  EXPECT_EQ(must(must(index.find_space("other"))).size, 2);
}

}  // namespace
}  // namespace keepstone
