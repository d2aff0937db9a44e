#include "index/code_block.h"

#include <cstring>

#include "base/bytes.h"

namespace keepstone {
namespace {

std::size_t words_for(std::size_t dimensions) { return (dimensions + 63) / 64; }

std::uint64_t bit(std::size_t index) { return std::uint64_t{1} << (index % 64); }

}  // namespace

std::vector<std::uint64_t> sign_code(std::span<const float> vector) {
  std::vector<std::uint64_t> code(words_for(vector.size()));
  for (std::size_t i = 0; i < vector.size(); ++i) {
    if (vector[i] > 0) code[i / 64] |= bit(i);
  }
  return code;
}

CodeBlock::CodeBlock(std::size_t dimensions)
    : words_(kBitmapWords + (words_for(dimensions) * kSlots)) {}

std::optional<CodeBlock> CodeBlock::load(std::size_t dimensions, std::string_view bytes) {
  CodeBlock block(dimensions);
  if (bytes.size() != block.bytes().size()) return std::nullopt;
  std::memcpy(block.words_.data(), bytes.data(), bytes.size());
  return block;
}

void CodeBlock::set(std::size_t slot, std::span<const std::uint64_t> code) {
  words_[slot / 64] |= bit(slot);
  for (std::size_t w = 0; w < code.size(); ++w)
    words_[kBitmapWords + (w * kSlots) + slot] = code[w];
}

void CodeBlock::clear(std::size_t slot) {
  words_[slot / 64] &= ~bit(slot);
  for (std::size_t at = kBitmapWords + slot; at < words_.size(); at += kSlots) words_[at] = 0;
}

std::string_view CodeBlock::bytes() const {
  return bytes_of(std::span<const std::uint64_t>(words_));
}

CodeScorer::CodeScorer(std::span<const float> query) : sums_(words_for(query.size()) * 8) {
  for (std::size_t i = 0; i < sums_.size() * 8; ++i) {
    std::array<float, 256>& sums = sums_[i / 8];
    const std::size_t high = std::size_t{1} << (i % 8);
    const float value = i < query.size() ? query[i] : 0;
    for (std::size_t low = 0; low < high; ++low) sums[high + low] = sums[low] + value;
  }
}

float CodeScorer::operator()(const CodeBlock& block, std::size_t slot) const {
  float sum = 0;
  for (std::size_t w = 0; w < sums_.size() / 8; ++w) {
    const std::uint64_t word = block.codes()[(w * CodeBlock::kSlots) + slot];
    float part = 0;
    for (std::size_t b = 0; b < 8; ++b) part += sums_[(w * 8) + b][(word >> (8 * b)) & 0xFF];
    sum += part;
  }
  return sum;
}

}  // namespace keepstone
