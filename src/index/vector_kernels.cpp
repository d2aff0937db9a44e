#include "index/vector_kernels.h"

// Highway includes this file again for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "index/vector_kernels.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace keepstone::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

void hamming(const std::uint64_t* query, std::size_t words, const std::uint64_t* codes,
             std::uint16_t* distances, std::size_t count) {
  const hn::CappedTag<std::uint64_t, 64> wide;
  const hn::Rebind<std::uint16_t, decltype(wide)> narrow;
  for (std::size_t i = 0; i < count; i += hn::Lanes(wide)) {
    auto sum = hn::Zero(wide);
    for (std::size_t w = 0; w < words; ++w) {
      const auto code = hn::LoadU(wide, codes + (w * count) + i);
      sum = hn::Add(sum, hn::PopulationCount(hn::Xor(code, hn::Set(wide, query[w]))));
    }
    hn::StoreU(hn::TruncateTo(narrow, sum), narrow, distances + i);
  }
}

float dot(const float* query, const std::int8_t* vector, std::size_t length) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<std::int32_t, decltype(floats)> words;
  const hn::Rebind<std::int8_t, decltype(floats)> bytes;
  auto sums = hn::Zero(floats);
  std::size_t i = 0;
  for (; i + hn::Lanes(floats) <= length; i += hn::Lanes(floats)) {
    const auto values = hn::ConvertTo(floats, hn::PromoteTo(words, hn::LoadU(bytes, vector + i)));
    sums = hn::MulAdd(values, hn::LoadU(floats, query + i), sums);
  }
  float sum = hn::ReduceSum(floats, sums);
  for (; i < length; ++i) sum += query[i] * static_cast<float>(vector[i]);
  return sum;
}

std::int64_t target() { return HWY_TARGET; }

}  // namespace
}  // namespace keepstone::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace keepstone {

HWY_EXPORT(hamming);
HWY_EXPORT(dot);
HWY_EXPORT(target);

void hamming_distances(std::span<const std::uint64_t> query, std::span<const std::uint64_t> codes,
                       std::span<std::uint16_t> distances) {
  HWY_DYNAMIC_DISPATCH(hamming)(query.data(), query.size(), codes.data(), distances.data(),
                                distances.size());
}

float dot_product(std::span<const float> query, std::span<const std::int8_t> vector) {
  return HWY_DYNAMIC_DISPATCH(dot)(query.data(), vector.data(), query.size());
}

std::string simd_target() { return hwy::TargetName(HWY_DYNAMIC_DISPATCH(target)()); }

}  // namespace keepstone
#endif
