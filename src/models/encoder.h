#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "models/model_folder.h"
#include "models/tokenizer.h"

namespace keepstone {

/// Runs sequences of `length` tokens each, laid end to end, and gives the last layer's state for
/// every token. With one length there is no padding, and so no mask. In a pair of texts, the second
/// starts at token `second_text`. Safe to call from many threads.
using Encoder = std::function<Result<std::vector<float>>(const TokenIds& ids, std::size_t length,
                                                         std::size_t second_text)>;

/// Builds the graph in process from the publisher's safetensors, with int8 weights.
[[nodiscard]] Result<Encoder> load_bert_encoder(const ModelFolder& model);

/// Runs the publisher's ONNX file as it is.
[[nodiscard]] Result<Encoder> load_onnx_encoder(const ModelFolder& model);

}  // namespace keepstone
