#pragma once

#include <cstdint>
#include <vector>

#include "models/safetensors.h"

namespace keepstone {

/// A linear layer's weights as ONNX Runtime multiplies them: inputs by outputs, with a scale for
/// each output.
struct Int8Weights {
  std::vector<std::int8_t> values;
  std::vector<float> scales;
};

/// `weights` is outputs by inputs, as PyTorch stores it. Values stay within ±64: without VNNI, x86
/// adds two byte products in 16 bits, and larger ones would saturate. The same range is used
/// everywhere, so that machines agree.
[[nodiscard]] Int8Weights quantise(const Tensor& weights);

}  // namespace keepstone
