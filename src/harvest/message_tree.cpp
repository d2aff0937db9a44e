#include "harvest/message_tree.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace keepstone {
namespace {

class Tree {
 public:
  explicit Tree(std::span<const TreeNode> nodes) : nodes_(nodes), is_taken_(nodes.size()) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      by_id_.emplace(nodes[i].id, i);
      children_.emplace(nodes[i].parent, i);
    }
    by_id_.erase("");
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (nodes[i].id.empty() || !children_.contains(nodes[i].id))
        leaves_.emplace_back(time_of(i), i);
    }
    std::ranges::sort(leaves_);
  }

  [[nodiscard]] std::optional<std::size_t> find(std::string_view id) const {
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? std::nullopt : std::optional(found->second);
  }

  /// The newest leaf no later than `latest` that no branch taken so far is related to.
  std::optional<std::size_t> newest_leaf(std::optional<double> latest) {
    while (!leaves_.empty()) {
      const auto [time, leaf] = leaves_.back();
      leaves_.pop_back();
      if (!is_taken_[leaf] && (!latest || (time > 0 && time <= *latest))) return leaf;
    }
    return std::nullopt;
  }

  /// Adds `leaf` and its ancestors to `branch`, and rules out the siblings of each.
  void climb(std::size_t leaf, std::vector<std::size_t>& branch) {
    for (std::optional<std::size_t> at = leaf; at && !is_taken_[*at];
         at = find(nodes_[*at].parent)) {
      is_taken_[*at] = true;
      branch.push_back(*at);
    }
    const TreeNode& top = nodes_[branch.back()];
    for (std::vector waiting = {top.id, top.parent}; !waiting.empty();) {
      const std::string_view parent = waiting.back();
      waiting.pop_back();
      if (parent.empty() || !ruled_out_.insert(parent).second) continue;
      for (auto [child, end] = children_.equal_range(parent); child != end; ++child) {
        is_taken_[child->second] = true;
        waiting.push_back(nodes_[child->second].id);
      }
    }
  }

 private:
  /// An undated leaf counts as written just after its nearest dated ancestor.
  [[nodiscard]] double time_of(std::size_t node) const {
    constexpr int kMostSteps = 16;
    std::optional<std::size_t> at = node;
    for (int step = 0; at && step < kMostSteps; ++step, at = find(nodes_[*at].parent)) {
      if (nodes_[*at].time > 0) return nodes_[*at].time;
    }
    return 0;
  }

  std::span<const TreeNode> nodes_;
  std::vector<bool> is_taken_;
  std::unordered_map<std::string_view, std::size_t> by_id_;
  std::unordered_multimap<std::string_view, std::size_t> children_;
  std::unordered_set<std::string_view> ruled_out_;
  std::vector<std::pair<double, std::size_t>> leaves_;
};

}  // namespace

LiveBranch live_branch(std::span<const TreeNode> nodes, std::string_view leaf) {
  LiveBranch branch;
  if (nodes.empty()) return branch;
  Tree tree(nodes);
  std::optional<std::size_t> end = tree.find(leaf);
  branch.leaf_was_guessed = !end;
  if (!end) end = tree.newest_leaf(std::nullopt).value_or(nodes.size() - 1);
  while (end) {
    tree.climb(*end, branch.nodes);
    const TreeNode& top = nodes[branch.nodes.back()];
    end = top.parent.empty() || top.time <= 0 ? std::nullopt : tree.newest_leaf(top.time);
    branch.was_rejoined = branch.was_rejoined || end.has_value();
  }
  std::ranges::reverse(branch.nodes);
  return branch;
}

}  // namespace keepstone
