#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/text_map.h"

namespace keepstone {

/// A matrix of weights in a mapped file, or a vector as one row. Valid while the file is.
struct Tensor {
  enum class Format : std::uint8_t { float32, float16, bfloat16 };

  Format format = Format::float32;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::string_view bytes;

  /// `into` must hold `columns` values.
  void read_row(std::size_t row, std::span<float> into) const;
  [[nodiscard]] std::vector<float> row(std::size_t row) const;
};

/// A `.safetensors` file. Weights are read from the disk only when they are touched.
class Safetensors {
 public:
  [[nodiscard]] static Result<Safetensors> open(const Path& path);

  /// Fails unless the tensor exists and has `columns` columns, and `rows` rows if that is not 0.
  /// A leading "bert." or "roberta." in the file is ignored.
  [[nodiscard]] Result<Tensor> get(std::string_view name, std::size_t rows,
                                   std::size_t columns) const;

 private:
  MappedFile file_;
  TextMap<Tensor> tensors_;
};

}  // namespace keepstone
