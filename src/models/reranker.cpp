#include "models/reranker.h"

#include <cmath>
#include <ranges>

#include "base/parallel.h"

namespace keepstone {

Result<Reranker> Reranker::load(const ModelFolder& model, std::size_t threads) {
  constexpr std::size_t kFewestTokens = 64;
  if (model.is_onnx() || model.most_tokens < kFewestTokens) {
    return fail(
        Errc::model_unavailable,
        "A reranker must be a BERT model in model.safetensors that reads {} tokens or more.",
        kFewestTokens);
  }
  const Safetensors file = TRY(Safetensors::open(model.weights));
  const std::size_t width = model.shape.width;
  auto tokenizer = std::async(std::launch::async, Tokenizer::load, model.tokenizer);
  Reranker reranker;
  reranker.classifier_ = TRY(DenseLayer::read(file, "classifier", 1, width));
  reranker.pooler_ = TRY(DenseLayer::read(file, "pooler.dense", width, width));
  reranker.encoder_ = TRY(load_bert_encoder(model));
  reranker.tokenizer_ = TRY(tokenizer.get());
  reranker.most_tokens_ = model.most_tokens;
  reranker.threads_ = threads;
  return reranker;
}

Result<std::vector<float>> Reranker::score(std::string_view query,
                                           std::span<const std::string> texts,
                                           const Task& task) const {
  const TokenIds& closing = tokenizer_.closing();
  const TokenIds words = TRY(tokenizer_.encode(query));
  TokenIds asked = tokenizer_.opening();
  asked.append_range(words | std::views::take(most_tokens_ / 4));
  asked.append_range(closing);

  std::vector<float> scores(texts.size());
  TRY(in_parallel(texts.size(), threads_, task, [&](std::size_t i, bool) -> Result<void> {
    TokenIds ids = asked;
    ids.append_range(TRY(tokenizer_.encode(texts[i])));
    ids.resize(std::min(ids.size(), most_tokens_ - closing.size()));
    ids.append_range(closing);
    std::vector<float> pooled = pooler_.apply(TRY(encoder_(ids, ids.size(), asked.size())));
    for (float& value : pooled) value = std::tanh(value);
    scores[i] = classifier_.apply(pooled).front();
    if (std::isfinite(scores[i])) return {};
    return fail(Errc::model_unavailable, "Its output is not a number, so its weights are damaged.");
  }));
  TRY(task.keep_going());
  return scores;
}

}  // namespace keepstone
