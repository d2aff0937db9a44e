#include "models/int8_weights.h"

#include <hwy/highway.h>

#include <algorithm>
#include <array>

// Runs at every start, on some twenty million weights. The baseline instruction set is enough.
HWY_BEFORE_NAMESPACE();
namespace keepstone {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr float kLargestValue = 64;
constexpr std::size_t kTile = 16;

/// `row` and `out` are padded to a multiple of `kTile`.
float quantise_row(std::span<const float> row, std::int8_t* out) {
  const hn::CappedTag<float, 4> floats;
  const hn::Rebind<std::int8_t, decltype(floats)> bytes;
  auto largest = hn::Set(floats, 1e-12F);
  for (std::size_t i = 0; i < row.size(); i += hn::Lanes(floats)) {
    largest = hn::Max(largest, hn::Abs(hn::LoadU(floats, &row[i])));
  }
  const float scale = hn::ReduceMax(floats, largest) / kLargestValue;
  const auto inverse = hn::Set(floats, 1 / scale);
  for (std::size_t i = 0; i < row.size(); i += hn::Lanes(floats)) {
    const auto rounded = hn::NearestInt(hn::Mul(hn::LoadU(floats, &row[i]), inverse));
    hn::StoreU(hn::DemoteTo(bytes, rounded), bytes, out + i);
  }
  return scale;
}

/// Transposes a tile in place: four rounds of interleaving its halves.
void transpose(std::array<std::int8_t, kTile * kTile>& tile) {
  const hn::Full128<std::int8_t> bytes;
  for (int round = 0; round < 4; ++round) {
    const auto before = tile;
    for (std::size_t i = 0; i < kTile / 2; ++i) {
      const auto upper = hn::LoadU(bytes, &before[i * kTile]);
      const auto lower = hn::LoadU(bytes, &before[(i + (kTile / 2)) * kTile]);
      hn::StoreU(hn::InterleaveLower(bytes, upper, lower), bytes, &tile[2 * i * kTile]);
      hn::StoreU(hn::InterleaveUpper(bytes, upper, lower), bytes, &tile[((2 * i) + 1) * kTile]);
    }
  }
}

}  // namespace

Int8Weights quantise(const Tensor& weights) {
  const std::size_t outputs = weights.rows;
  const std::size_t inputs = weights.columns;
  const std::size_t padded = (inputs + kTile - 1) / kTile * kTile;
  Int8Weights result{std::vector<std::int8_t>(outputs * inputs), std::vector<float>(outputs)};
  std::vector<float> row(padded);
  std::vector<std::int8_t> band(kTile * padded);
  std::array<std::int8_t, kTile * kTile> tile{};

  for (std::size_t top = 0; top < outputs; top += kTile) {
    const std::size_t height = std::min(kTile, outputs - top);
    for (std::size_t i = 0; i < height; ++i) {
      weights.read_row(top + i, std::span(row).first(inputs));
      result.scales[top + i] = quantise_row(row, &band[i * padded]);
    }
    for (std::size_t left = 0; left < inputs; left += kTile) {
      for (std::size_t i = 0; i < kTile; ++i) {
        std::copy_n(&band[(i * padded) + left], kTile, &tile[i * kTile]);
      }
      transpose(tile);
      for (std::size_t i = 0; i < std::min(kTile, inputs - left); ++i) {
        std::copy_n(&tile[i * kTile], height, &result.values[((left + i) * outputs) + top]);
      }
    }
  }
  return result;
}

}  // namespace keepstone
HWY_AFTER_NAMESPACE();
