#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/sqlite.h"
#include "index/code_block.h"
#include "index/passages.h"

namespace keepstone {

/// The vectors of one model. A mind keeps every space that it has had.
struct VectorSpace {
  std::int64_t number = 0;
  /// Angles are measured from here. Some models put all texts in one narrow cone, where signs would
  /// barely differ, and bland text near the middle would seem close to every query.
  std::vector<float> centre;
  /// How many passages have a vector.
  std::int64_t size = 0;
};

/// The cosine of the angle between two vectors at the space's centre: the exact, slow twin of what
/// the index estimates.
[[nodiscard]] float similarity(const VectorSpace& space, std::span<const float> a,
                               std::span<const float> b);

struct PassageVector {
  PassageNumber passage = 0;
  std::vector<float> values;
};

/// Vector search in three steps: a scan of one-bit codes, a finer estimate from the nearest codes,
/// and a rescoring of the best of those at int8.
/// Codes stay in memory once read; `forget_codes` says which another writer has changed.
/// Works within the caller's transaction.
class VectorIndex {
 public:
  explicit VectorIndex(Database& db) : db_(&db) {}

  /// Makes the tables anew, empty.
  [[nodiscard]] Result<void> reset();

  /// `model` is the fingerprint that the vectors are tagged with.
  [[nodiscard]] Result<std::optional<VectorSpace>> find_space(std::string_view model) const;
  [[nodiscard]] Result<VectorSpace> create_space(std::string_view model,
                                                 std::span<const float> centre) const;
  [[nodiscard]] Result<bool> is_empty() const;

  /// Passages that have a vector already keep it. Returns how many were added.
  [[nodiscard]] Result<std::int64_t> add(const VectorSpace& space,
                                         std::span<const PassageVector> vectors) const;
  /// From every space.
  [[nodiscard]] Result<void> remove(std::span<const PassageNumber> passages) const;

  [[nodiscard]] Result<bool> has(const VectorSpace& space, PassageNumber passage);

  /// About the best `count` passages, best first, by `similarity`.
  [[nodiscard]] Result<std::vector<Scored>> search(const VectorSpace& space,
                                                   std::span<const float> query, std::size_t count,
                                                   const PassageFilter& filter);

  /// Drops from memory the codes of passages `first` to `last`.
  void forget_codes(PassageNumber first, PassageNumber last);

 private:
  [[nodiscard]] Result<const CodeBlock*> cached_block(const VectorSpace& space,
                                                      std::int64_t number);
  [[nodiscard]] Result<std::vector<PassageNumber>> nearest_codes(const VectorSpace& space,
                                                                 std::span<const float> query,
                                                                 std::size_t count,
                                                                 const PassageFilter& filter);

  Database* db_;
  std::int64_t cached_space_ = 0;
  std::map<std::int64_t, CodeBlock> cache_;
};

}  // namespace keepstone
