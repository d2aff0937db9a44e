#pragma once

#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "models/safetensors.h"

// The layers that a classifier puts on top of an encoder. A `Layer` has `biases`, and a row of
// `weights` for each output.

namespace keepstone {

template <class Layer>
[[nodiscard]] Result<Layer> read_dense(const Safetensors& file, const std::string& name,
                                       std::size_t outputs, std::size_t inputs) {
  const Tensor weights = TRY(file.get(name + ".weight", outputs, inputs));
  Layer layer{.biases = TRY(file.get(name + ".bias", 1, outputs)).row(0)};
  for (std::size_t i = 0; i < outputs; ++i) layer.weights.push_back(weights.row(i));
  return layer;
}

/// Reads as much of `input` as the layer is wide: of an encoder's states, the first token's.
template <class Layer>
[[nodiscard]] std::vector<float> apply_dense(const Layer& layer, std::span<const float> input) {
  std::vector<float> output = layer.biases;
  for (std::size_t i = 0; i < output.size(); ++i) {
    const std::vector<float>& row = layer.weights[i];
    output[i] += std::inner_product(row.begin(), row.end(), input.begin(), 0.F);
  }
  return output;
}

}  // namespace keepstone
