#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "base/files.h"

namespace keepstone {

enum class Pooling : std::uint8_t { mean, first_token };

/// The shape of a BERT, RoBERTa or XLM-R encoder, from its `config.json`.
struct EncoderShape {
  std::size_t width = 0;
  std::size_t layers = 0;
  std::size_t heads = 0;
  /// RoBERTa numbers positions from after its padding token.
  std::size_t first_position = 0;
  float norm_epsilon = 0;
};

/// An embedding model as its publisher ships it, in the sentence-transformers layout.
struct ModelFolder {
  Path tokenizer;
  /// Safetensors, or else an ONNX file.
  Path weights;
  EncoderShape shape;
  std::size_t most_tokens = 0;
  Pooling pooling = Pooling::mean;
  std::string query_prefix;
  std::string passage_prefix;
  /// What its vectors are tagged with: the same for a copy of the folder, and different for other
  /// weights or settings.
  std::string fingerprint;

  /// Reads only the small files. Fails, with what to do, for a model that cannot be run here.
  [[nodiscard]] static Result<ModelFolder> inspect(const Path& folder);

  [[nodiscard]] bool is_onnx() const { return weights.extension() == ".onnx"; }
};

}  // namespace keepstone
