#include "log/proof.h"

#include <bit>

#include "log/merkle.h"
#include "support/properties.h"

namespace keepstone {
namespace {

std::vector<Hash> numbered_leaves(std::int64_t count) {
  std::vector<Hash> leaves(static_cast<std::size_t>(count));
  for (std::size_t i = 0; i < leaves.size(); ++i) leaves[i] = leaf_hash(std::to_string(i));
  return leaves;
}

Checkpoint tree_of(const std::vector<Hash>& leaves, std::int64_t size) {
  return {size, root_of({leaves.begin(), leaves.begin() + size})};
}

/// The path with each hash changed, with each left out, and with one more.
std::vector<std::vector<Hash>> spoiled_paths(const std::vector<Hash>& path) {
  std::vector<std::vector<Hash>> all(1, path);
  all.front().push_back(root_of({}));
  for (std::size_t i = 0; i < path.size(); ++i) {
    all.emplace_back(path)[i][i] ^= 1;
    std::vector<Hash>& shorter = all.emplace_back(path);
    shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
  }
  return all;
}

TEST(MerkleProof, EveryLeafOfEverySmallTreeIsProvedAndNoSpoiledPathPasses) {
  for (std::int64_t size = 1; size <= 40; ++size) {
    const std::vector<Hash> leaves = numbered_leaves(size);
    const Checkpoint tree = tree_of(leaves, size);
    for (std::int64_t index = 0; index < size; ++index) {
      const Hash& leaf = leaves[static_cast<std::size_t>(index)];
      const std::vector<Hash> path = inclusion_path(leaves, index);
      for (std::int64_t claimed = -1; claimed <= size; ++claimed)
        ASSERT_EQ(proves_inclusion(path, leaf, claimed, tree), claimed == index);
      ASSERT_FALSE(proves_inclusion(path, leaf_hash("another"), index, tree));
      for (const auto& spoiled : spoiled_paths(path))
        ASSERT_FALSE(proves_inclusion(spoiled, leaf, index, tree));
    }
  }
}

TEST(MerkleProof, EveryPrefixOfEverySmallTreeIsProvedAndNoSpoiledPathPasses) {
  for (std::int64_t size = 0; size <= 40; ++size) {
    const std::vector<Hash> leaves = numbered_leaves(size);
    const Checkpoint later = tree_of(leaves, size);
    for (std::int64_t earlier_size = 0; earlier_size <= size; ++earlier_size) {
      const Checkpoint earlier = tree_of(leaves, earlier_size);
      const std::vector<Hash> path = consistency_path(leaves, earlier_size);
      ASSERT_TRUE(proves_consistency(path, earlier, later));
      // NOLINTNEXTLINE(readability-suspicious-call-argument): a rollback.
      ASSERT_EQ(proves_consistency(path, later, earlier), earlier_size == size);
      ASSERT_FALSE(proves_consistency(path, {earlier_size, leaf_hash("another")}, later));
      for (const auto& spoiled : spoiled_paths(path))
        ASSERT_FALSE(proves_consistency(spoiled, earlier, later));
    }
  }
}

PROPERTY(MerkleProof, ALogThatChangedAnyEarlierLeafCannotBeProvedConsistent) {
  const auto size = *rc::gen::inRange<std::int64_t>(1, 1000);
  const auto earlier_size = *rc::gen::inRange<std::int64_t>(1, size + 1);
  std::vector<Hash> leaves = numbered_leaves(size);
  const Checkpoint earlier = tree_of(leaves, earlier_size);
  const std::vector<Hash> honest = consistency_path(leaves, earlier_size);
  RC_ASSERT(proves_consistency(honest, earlier, tree_of(leaves, size)));
  RC_ASSERT(std::ssize(honest) <= std::bit_width(static_cast<std::uint64_t>(size - 1)) + 1);

  leaves[*rc::gen::inRange<std::size_t>(0, static_cast<std::size_t>(earlier_size))][0] ^= 1;
  const Checkpoint forked = tree_of(leaves, size);
  RC_ASSERT(!proves_consistency(honest, earlier, forked));
  RC_ASSERT(!proves_consistency(consistency_path(leaves, earlier_size), earlier, forked));
}

TEST(MerkleProof, TheLargestSizesAreRefusedWithoutOverflow) {
  const std::vector<Hash> path(63);
  EXPECT_FALSE(proves_inclusion(path, {}, INT64_MAX - 1, {INT64_MAX, {}}));
  EXPECT_FALSE(proves_inclusion(path, {}, INT64_MAX, {INT64_MAX, {}}));
  EXPECT_FALSE(proves_consistency(path, {1, {}}, {INT64_MAX, {}}));
  EXPECT_FALSE(proves_consistency(path, {INT64_MIN, {}}, {INT64_MAX, {}}));
}

}  // namespace
}  // namespace keepstone
