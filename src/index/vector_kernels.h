#pragma once

#include <cstdint>
#include <span>
#include <string>

// The two inner loops of vector search. Highway compiles each for every instruction set (AVX2,
// AVX-512, NEON, SVE) and picks one at run time.

namespace keepstone {

/// Codes are stored by word rather than by vector: word `w` of vector `i` is
/// `codes[w * distances.size() + i]`. Each SIMD lane then sums for one vector, whatever the width.
/// `distances.size()` must be a multiple of 64.
void hamming_distances(std::span<const std::uint64_t> query, std::span<const std::uint64_t> codes,
                       std::span<std::uint16_t> distances);

[[nodiscard]] float dot_product(std::span<const float> query, std::span<const std::int8_t> vector);

/// The instruction set in use, such as "AVX2".
[[nodiscard]] std::string simd_target();

}  // namespace keepstone
