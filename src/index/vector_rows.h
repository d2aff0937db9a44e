#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "index/vector_index.h"

// How vectors lie in their tables. Only a model could make one again, so each has a checksum.

namespace keepstone {

inline constexpr std::size_t kVectorChecksumBytes = 4;

/// A row id that keeps each space's rows together and in order.
[[nodiscard]] inline std::int64_t key_of(const VectorSpace& space, std::int64_t number) {
  return (space.number << 40) + number;
}

[[nodiscard]] std::unexpected<Error> damaged_vectors();

/// Reads a row of (number, centre, size).
[[nodiscard]] Result<VectorSpace> space_in(const Rows& row);

/// An empty one if there is none yet.
[[nodiscard]] Result<CodeBlock> read_block(Database& db, const VectorSpace& space,
                                           std::int64_t number);

/// Covers a vector's values and code, its passage, and its space's model and centre.
class VectorChecksum {
 public:
  [[nodiscard]] static Result<VectorChecksum> of(Database& db, const VectorSpace& space);

  [[nodiscard]] std::string operator()(PassageNumber passage, const CodeBlock& block,
                                       std::string_view values) const;

 private:
  Bytes<32> space_{};
};

/// Fails with `corrupt` unless every vector is as it was stored, and has its code.
[[nodiscard]] Result<void> check_vectors(Database& db);

}  // namespace keepstone
