#include "log/merkle.h"

#include <bit>

namespace keepstone {

using namespace std::string_view_literals;

Hash node_hash(const Hash& left, const Hash& right) {
  return sha256({"\x01"sv, bytes_of(left), bytes_of(right)});
}

Hash leaf_hash(std::string_view entry) { return sha256({"\0"sv, entry}); }

std::optional<MerkleFrontier> MerkleFrontier::load(std::int64_t size, std::string_view bytes) {
  MerkleFrontier frontier;
  frontier.size_ = size;
  ByteReader in(bytes);
  for (int left = std::popcount(static_cast<std::uint64_t>(size)); left > 0; --left) {
    frontier.subtrees_.push_back(in.fixed<32>());
  }
  if (size < 0 || !in.ok() || !in.at_end()) return std::nullopt;
  return frontier;
}

std::string MerkleFrontier::save() const {
  return std::string(bytes_of(std::span<const Hash>(subtrees_)));
}

void MerkleFrontier::append(Hash leaf) {
  for (std::int64_t carry = size_++; carry % 2 == 1; carry /= 2) {
    leaf = node_hash(subtrees_.back(), leaf);
    subtrees_.pop_back();
  }
  subtrees_.push_back(leaf);
}

Hash MerkleFrontier::root() const {
  if (subtrees_.empty()) return sha256({});
  Hash root = subtrees_.back();
  for (std::size_t i = subtrees_.size() - 1; i-- > 0;) root = node_hash(subtrees_[i], root);
  return root;
}

}  // namespace keepstone
