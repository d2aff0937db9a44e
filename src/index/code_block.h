#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace keepstone {

/// One bit a dimension: set where the value is positive.
[[nodiscard]] std::vector<std::uint64_t> sign_code(std::span<const float> vector);

/// The one-bit codes of `kSlots` consecutive passages, laid out for `hamming_distances`, after a
/// bitmap of the slots in use.
class CodeBlock {
 public:
  static constexpr std::size_t kSlots = 1024;

  explicit CodeBlock(std::size_t dimensions);
  /// Nothing if `bytes` has the wrong length.
  [[nodiscard]] static std::optional<CodeBlock> load(std::size_t dimensions,
                                                     std::string_view bytes);

  [[nodiscard]] bool has(std::size_t slot) const {
    return ((words_[slot / 64] >> (slot % 64)) & 1) != 0;
  }
  void set(std::size_t slot, std::span<const std::uint64_t> code);
  void clear(std::size_t slot);

  [[nodiscard]] std::span<const std::uint64_t> codes() const {
    return std::span(words_).subspan(kBitmapWords);
  }
  [[nodiscard]] std::string_view bytes() const;

 private:
  static constexpr std::size_t kBitmapWords = kSlots / 64;

  std::vector<std::uint64_t> words_;
};

/// Estimates a query's dot product with a vector from that vector's code. It uses the query's sizes
/// as well as its signs, so it ranks much better than the Hamming distance, at ten times the cost.
class CodeScorer {
 public:
  explicit CodeScorer(std::span<const float> query);

  [[nodiscard]] float operator()(const CodeBlock& block, std::size_t slot) const;

 private:
  /// For each byte of a code and each value of it, the sum of the query where bits are set.
  std::vector<std::array<float, 256>> sums_;
};

}  // namespace keepstone
