#include "models/entailer.h"

#include <array>
#include <cmath>
#include <ranges>

#include "base/json_reader.h"
#include "base/parallel.h"
#include "base/text.h"
#include "models/dense_layer.h"
#include "models/encoder.h"

namespace keepstone {
namespace {

constexpr std::size_t kLabels = 3;

/// Which output is which, in the order of `Entailment`. Publishers differ.
Result<std::array<std::size_t, kLabels>> read_label_order(const ModelFolder& model) {
  constexpr auto kStarts = std::to_array<std::string_view>({"entail", "neutral", "contradict"});
  JsonReader reader;
  const JsonValue labels =
      reader.parse(TRY(read_file(model.tokenizer.parent_path() / "config.json")))
          .value_or(JsonValue())["id2label"];
  std::array<std::size_t, kLabels> order{};
  for (std::size_t label = 0; label < kLabels; ++label) {
    std::size_t& output = order[label];
    while (!fold_case(labels[std::to_string(output)].string()).starts_with(kStarts[label])) {
      if (++output < kLabels) continue;
      return fail(
          Errc::model_unavailable,
          "Its config.json does not name the labels entailment, neutral and contradiction.");
    }
  }
  return order;
}

}  // namespace

struct Entailer::Parts {
  Tokenizer tokenizer;
  Encoder encoder;
  DenseLayer pooler;
  DenseLayer classifier;
  std::array<std::size_t, kLabels> order{};
  bool is_roberta = false;
  std::size_t most_tokens = 0;
  std::size_t threads = 0;

  [[nodiscard]] Result<Entailment> judge(const Inference& inference) const {
    const TokenIds& closing = tokenizer.closing();
    const TokenIds hypothesis = TRY(tokenizer.encode(inference.hypothesis));
    // What was never read cannot be said to follow.
    if (hypothesis.size() > most_tokens / 2) return Entailment{.neutral = 1};
    TokenIds ids = tokenizer.opening();
    ids.append_range(TRY(tokenizer.encode(inference.premise)));
    ids.resize(std::min(ids.size(), most_tokens - hypothesis.size() - (3 * closing.size())));
    ids.append_range(closing);
    if (is_roberta) ids.append_range(closing);
    const std::size_t second_text = ids.size();
    ids.append_range(hypothesis);
    ids.append_range(closing);

    std::vector<float> pooled = pooler.apply(TRY(encoder(ids, ids.size(), second_text)));
    for (float& value : pooled) value = std::tanh(value);
    std::vector<float> odds = classifier.apply(pooled);
    const float largest = std::ranges::max(odds);
    for (float& value : odds) value = std::exp(value - largest);
    const float sum = std::accumulate(odds.begin(), odds.end(), 0.F);
    if (!std::isfinite(sum)) {
      return fail(Errc::model_unavailable,
                  "Its output is not a number, so its weights are damaged.");
    }
    return Entailment{odds[order[0]] / sum, odds[order[1]] / sum, odds[order[2]] / sum};
  }
};

Result<Entailer> Entailer::load(const ModelFolder& model, std::size_t threads) {
  constexpr std::size_t kFewestTokens = 64;
  if (model.is_onnx() || model.most_tokens < kFewestTokens) {
    return fail(Errc::model_unavailable,
                "An entailment model must be a BERT or RoBERTa model in model.safetensors that "
                "reads {} tokens or more.",
                kFewestTokens);
  }
  Parts parts{.order = TRY(read_label_order(model)),
              .is_roberta = model.shape.first_position > 0,
              .most_tokens = model.most_tokens,
              .threads = threads};
  const Safetensors file = TRY(Safetensors::open(model.weights));
  const std::size_t width = model.shape.width;
  auto tokenizer = std::async(std::launch::async, Tokenizer::load, model.tokenizer);
  parts.pooler = TRY(
      DenseLayer::read(file, parts.is_roberta ? "classifier.dense" : "pooler.dense", width, width));
  parts.classifier = TRY(DenseLayer::read(
      file, parts.is_roberta ? "classifier.out_proj" : "classifier", kLabels, width));
  parts.encoder = TRY(load_bert_encoder(model));
  parts.tokenizer = TRY(tokenizer.get());
  Entailer entailer;
  entailer.parts_ = std::make_shared<const Parts>(std::move(parts));
  return entailer;
}

Result<std::vector<Entailment>> Entailer::judge(std::span<const Inference> inferences,
                                                const Task& task) const {
  std::vector<Entailment> answers(inferences.size());
  TRY(in_parallel(inferences.size(), parts_->threads, task,
                  [&](std::size_t i, bool) -> Result<void> {
                    answers[i] = TRY(parts_->judge(inferences[i]));
                    return {};
                  }));
  TRY(task.keep_going());
  return answers;
}

}  // namespace keepstone
