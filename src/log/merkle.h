#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/crypto.h"

namespace keepstone {

/// RFC 6962: SHA-256(0x00, entry).
[[nodiscard]] Hash leaf_hash(std::string_view entry);
/// RFC 6962: SHA-256(0x01, left, right).
[[nodiscard]] Hash node_hash(const Hash& left, const Hash& right);

/// The right edge of an RFC 6962 tree: one root for each set bit of its size, which is all that
/// appending needs.
class MerkleFrontier {
 public:
  /// Nothing unless `bytes` is what `save` gives for a tree of this size.
  [[nodiscard]] static std::optional<MerkleFrontier> load(std::int64_t size,
                                                          std::string_view bytes);
  [[nodiscard]] std::string save() const;

  void append(Hash leaf);
  [[nodiscard]] std::int64_t size() const { return size_; }
  [[nodiscard]] Hash root() const;

 private:
  std::int64_t size_ = 0;
  /// Largest subtree first.
  std::vector<Hash> subtrees_;
};

}  // namespace keepstone
