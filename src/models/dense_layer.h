#pragma once

#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "models/safetensors.h"

namespace keepstone {

/// One of the layers that a classifier puts on top of an encoder.
struct DenseLayer {
  /// A row for each output.
  std::vector<std::vector<float>> weights;
  std::vector<float> biases;

  [[nodiscard]] static Result<DenseLayer> read(const Safetensors& file, const std::string& name,
                                               std::size_t outputs, std::size_t inputs) {
    const Tensor matrix = TRY(file.get(name + ".weight", outputs, inputs));
    DenseLayer layer{.biases = TRY(file.get(name + ".bias", 1, outputs)).row(0)};
    for (std::size_t i = 0; i < outputs; ++i) layer.weights.push_back(matrix.row(i));
    return layer;
  }

  /// Reads as much of `input` as the layer is wide: of an encoder's states, the first token's.
  [[nodiscard]] std::vector<float> apply(std::span<const float> input) const {
    std::vector<float> output = biases;
    for (std::size_t i = 0; i < output.size(); ++i)
      output[i] += std::inner_product(weights[i].begin(), weights[i].end(), input.begin(), 0.F);
    return output;
  }
};

}  // namespace keepstone
