#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/task.h"
#include "models/catalog.h"
#include "models/dense_layer.h"
#include "models/encoder.h"

namespace keepstone {

/// A cross-encoder: it reads a query and a text together, and says how well the text answers.
/// Runs a BERT sequence classifier with one output, from its publisher's safetensors.
class Reranker {
 public:
  static constexpr Job kJob = Job::reranking;

  /// `threads` is 0 for one on each core.
  [[nodiscard]] static Result<Reranker> load(const ModelFolder& model, std::size_t threads);

  /// The model's logit for each text: about -11 for unrelated, and above 0 for an answer. A long
  /// query or text is read by its start.
  [[nodiscard]] Result<std::vector<float>> score(std::string_view query,
                                                 std::span<const std::string> texts,
                                                 const Task& task) const;

 private:
  Tokenizer tokenizer_;
  Encoder encoder_;
  DenseLayer pooler_;
  DenseLayer classifier_;
  std::size_t most_tokens_ = 0;
  std::size_t threads_ = 0;
};

}  // namespace keepstone
