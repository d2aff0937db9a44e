#include "facts/census.h"

#include <algorithm>

namespace keepstone {

void Census::include_owner(std::string_view name) {
  invariant(nodes_.empty());
  has_owner_ = true;
  nodes_.push_back({std::string(name), EntitySort::person, 0, true});
  by_spelling_.emplace("", kOwner);
  by_tag_.emplace(name_tag(*store_, name), kOwner);
  by_tag_.emplace(name_tag(*store_, entities_->resolve(name)), kOwner);
}

std::size_t Census::number_of_chief(std::string name) {
  const auto [known, is_new] = by_tag_.try_emplace(name_tag(*store_, name), nodes_.size());
  if (is_new) nodes_.push_back({std::move(name)});
  return known->second;
}

std::size_t Census::number_of(std::string_view name, const Id& fact) {
  if (!name.empty() && entities_->sets_apart(fact))
    return number_of_chief(entities_->resolve(name, fact));
  if (const auto known = by_spelling_.find(name); known != by_spelling_.end()) return known->second;
  return by_spelling_.emplace(name, number_of_chief(entities_->resolve(name))).first->second;
}

const std::vector<std::size_t>& Census::count(const FactSketch& fact) {
  in_fact_.clear();
  const auto note = [&](std::string_view name, EntitySort sort) {
    const std::size_t number = number_of(name, fact.id);
    Node& node = nodes_[number];
    node.is_speaker = node.is_speaker || name == fact.speaker;
    if (node.sort == EntitySort::thing || name == fact.speaker) node.sort = sort;
    if (std::ranges::contains(in_fact_, number)) return;
    in_fact_.push_back(number);
    ++node.facts;
  };
  for (const Mention& mention : fact.mentions) note(mention.name, mention.sort);
  if (has_owner_ || !fact.speaker.empty()) note(fact.speaker, EntitySort::person);
  return in_fact_;
}

std::vector<Node> Census::nodes() const {
  std::vector<Node> all = nodes_;
  std::erase_if(all, [](const Node& node) { return node.facts == 0; });
  std::ranges::sort(all, {}, [](const Node& node) {
    return std::pair(-node.facts, std::string_view(node.name));
  });
  return all;
}

}  // namespace keepstone
