#include "log/proof.h"

#include <bit>

#include "base/result.h"
#include "log/merkle.h"

namespace keepstone {
namespace {

/// A subtree beside the way down from the root: leaves `begin` up to, not including, `end`.
struct Sibling {
  std::int64_t begin = 0;
  std::int64_t end = 0;
  bool is_left = false;
};

struct Descent {
  /// The deepest first.
  std::vector<Sibling> siblings;
  /// The first leaf of the subtree where it stopped.
  std::int64_t begin = 0;
};

enum class DownTo : std::uint8_t { the_leaf, first_subtree_that_it_ends };

/// Goes down towards leaf `index`. A proof's shape depends on nothing else.
Descent descend(std::int64_t size, std::int64_t index, DownTo goal) {
  Descent way;
  for (std::int64_t end = size;
       end != index + 1 || (goal == DownTo::the_leaf && way.begin != index);) {
    const auto width = static_cast<std::uint64_t>(end - way.begin);
    const std::int64_t split = way.begin + static_cast<std::int64_t>(std::bit_floor(width - 1));
    if (index < split) {
      way.siblings.push_back({split, std::exchange(end, split), false});
    } else {
      way.siblings.push_back({std::exchange(way.begin, split), split, true});
    }
  }
  std::ranges::reverse(way.siblings);
  return way;
}

Hash root_between(std::span<const Hash> leaves, std::int64_t begin, std::int64_t end) {
  return root_of({leaves.begin() + begin, leaves.begin() + end});
}

}  // namespace

Hash root_of(std::span<const Hash> leaves) {
  MerkleFrontier tree;
  for (const Hash& leaf : leaves) tree.append(leaf);
  return tree.root();
}

std::vector<Hash> inclusion_path(std::span<const Hash> leaves, std::int64_t index) {
  invariant(index >= 0 && index < std::ssize(leaves));
  std::vector<Hash> path;
  for (const Sibling& sibling : descend(std::ssize(leaves), index, DownTo::the_leaf).siblings)
    path.push_back(root_between(leaves, sibling.begin, sibling.end));
  return path;
}

std::vector<Hash> consistency_path(std::span<const Hash> leaves, std::int64_t earlier_size) {
  invariant(earlier_size >= 0 && earlier_size <= std::ssize(leaves));
  if (earlier_size == 0) return {};
  const Descent way =
      descend(std::ssize(leaves), earlier_size - 1, DownTo::first_subtree_that_it_ends);
  std::vector<Hash> path;
  // A subtree from the first leaf is the earlier tree, whose root the verifier has.
  if (way.begin > 0) path.push_back(root_between(leaves, way.begin, earlier_size));
  for (const Sibling& sibling : way.siblings)
    path.push_back(root_between(leaves, sibling.begin, sibling.end));
  return path;
}

bool proves_inclusion(std::span<const Hash> path, const Hash& leaf, std::int64_t index,
                      const Checkpoint& tree) {
  if (index < 0 || index >= tree.size) return false;
  const std::vector<Sibling> siblings = descend(tree.size, index, DownTo::the_leaf).siblings;
  if (path.size() != siblings.size()) return false;
  Hash root = leaf;
  for (std::size_t i = 0; i < path.size(); ++i)
    root = siblings[i].is_left ? node_hash(path[i], root) : node_hash(root, path[i]);
  return root == tree.root;
}

bool proves_consistency(std::span<const Hash> path, const Checkpoint& earlier,
                        const Checkpoint& later) {
  if (earlier.size < 0 || earlier.size > later.size) return false;
  if (earlier.size == 0)
    return path.empty() && earlier.root == root_of({}) && (later.size > 0 || later == earlier);
  const Descent way = descend(later.size, earlier.size - 1, DownTo::first_subtree_that_it_ends);
  if (path.size() != way.siblings.size() + (way.begin > 0 ? 1 : 0)) return false;
  Hash earlier_root = way.begin > 0 ? path.front() : earlier.root;
  Hash later_root = earlier_root;
  path = path.last(way.siblings.size());
  for (std::size_t i = 0; i < path.size(); ++i) {
    const bool is_left = way.siblings[i].is_left;
    if (is_left) earlier_root = node_hash(path[i], earlier_root);
    later_root = is_left ? node_hash(path[i], later_root) : node_hash(later_root, path[i]);
  }
  return earlier_root == earlier.root && later_root == later.root;
}

}  // namespace keepstone
