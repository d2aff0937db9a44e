#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace keepstone {

/// A message in a conversation where edits and regenerations are siblings.
struct TreeNode {
  std::string_view id;
  std::string_view parent;
  /// In any one unit. Zero when unknown.
  double time = 0;
};

struct LiveBranch {
  /// Indexes of nodes, from the root.
  std::vector<std::size_t> nodes;
  /// The named leaf was missing, so the newest was taken.
  bool leaf_was_guessed = false;
  /// A missing parent had cut the branch, and its pieces were joined by time.
  bool was_rejoined = false;
};

/// The branch that ends at `leaf`, or at the newest leaf. Safe on cycles and at any depth.
[[nodiscard]] LiveBranch live_branch(std::span<const TreeNode> nodes, std::string_view leaf);

}  // namespace keepstone
