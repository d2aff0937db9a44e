#include "setup/outline.h"

#include <algorithm>

namespace keepstone {

std::size_t Outline::add(Node node, const std::vector<std::size_t>& open) {
  if (!open.empty()) {
    node.parent = open.back();
    Node& parent = nodes[node.parent];
    if (parent.kind == Kind::list) node.key = item_key(parent.children.size());
    parent.children.push_back(nodes.size());
  }
  nodes.push_back(std::move(node));
  return nodes.size() - 1;
}

Result<std::optional<std::size_t>> Outline::member(std::string_view text, std::size_t mapping,
                                                   std::string_view key) const {
  std::optional<std::size_t> found;
  for (const std::size_t child : nodes[mapping].children) {
    if (nodes[child].key != key) continue;
    if (found) {
      return refuse_at(text, nodes[child].begin,
                       fmt("'{}' is set twice. Merge the two and try again.", key));
    }
    found = child;
  }
  return found;
}

Result<std::vector<std::size_t>> Outline::follow(std::string_view text, const KeyPath& path) const {
  std::vector<std::size_t> trail = {0};
  for (const std::string& key : path) {
    const Node& node = nodes[trail.back()];
    if (node.kind != Kind::mapping && node.kind != Kind::null) {
      return refuse_at(text, node.begin,
                       "this should hold named settings. Mend or delete it and try again.");
    }
    const auto child = TRY(member(text, trail.back(), key));
    if (!child) break;
    trail.push_back(*child);
  }
  return trail;
}

Leaves Outline::leaves() const {
  Leaves found;
  for (std::size_t index = 1; index < nodes.size(); ++index) {
    const Node& node = nodes[index];
    if (!node.children.empty()) continue;
    KeyPath path;
    for (std::size_t at = index; at != 0; at = nodes[at].parent) path.push_back(nodes[at].key);
    std::ranges::reverse(path);
    std::string& leaf = found[std::move(path)];
    switch (node.kind) {
      case Kind::mapping: leaf = "{}"; break;
      case Kind::list: leaf = "[]"; break;
      case Kind::null: leaf = "null"; break;
      case Kind::string: leaf = string_literal(node.scalar); break;
      case Kind::other: leaf = node.scalar; break;
    }
  }
  return found;
}

}  // namespace keepstone
