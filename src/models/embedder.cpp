#include "models/embedder.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <future>
#include <numeric>

#include "base/parallel.h"
#include "base/text.h"
#include "models/everyday_sentences.h"

namespace keepstone {

/// As much of one text as the model takes at once.
struct Embedder::Window {
  std::size_t text = 0;
  TokenIds ids;
  /// Empty until it has been run.
  Embedding embedding;
};

namespace {

/// Enough to keep the multiplier busy, and few enough for the activations to stay in cache.
constexpr std::size_t kTokensPerBatch = 256;
constexpr std::size_t kSmallestWindow = 8;
constexpr std::size_t kTextsPerRequest = 32;
constexpr std::size_t kSmallestPartBytes = 64;

void add_scaled(std::span<const float> values, float weight, std::vector<float>& sum) {
  sum.resize(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) sum[i] += weight * values[i];
}

Result<void> normalise(Embedding& vector) {
  const float length =
      std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.F));
  if (!std::isnormal(length)) {
    return fail(Errc::model_unavailable, "Its output is not a number, so its weights are damaged.");
  }
  for (float& value : vector) value /= length;
  return {};
}

/// Runs of equal length, of about `kTokensPerBatch` tokens.
template <class Window>
std::vector<std::span<Window*>> batches_of(std::span<Window*> by_length) {
  std::vector<std::span<Window*>> batches;
  while (!by_length.empty()) {
    const std::size_t length = by_length.front()->ids.size();
    std::size_t count = 1;
    while (count < by_length.size() && by_length[count]->ids.size() == length &&
           count * length < kTokensPerBatch) {
      ++count;
    }
    batches.push_back(by_length.first(count));
    by_length = by_length.subspan(count);
  }
  return batches;
}

std::unexpected<Error> no_vectors() {
  return fail(Errc::model_unavailable, "Its server did not give a vector for each text.");
}

bool are_alike(std::span<const Embedding> vectors) {
  return std::ranges::all_of(vectors, [&](const Embedding& one) {
    return !one.empty() && one.size() == vectors[0].size();
  });
}

/// A text that is too long for the server is halved until its parts fit, and they are averaged.
Result<Embedding> served_in_parts(const Embedder::Server& server, std::string_view text,
                                  const std::string& prefix, const Task& task) {
  Embedding sum;
  for (std::vector<std::string_view> waiting{text}; !waiting.empty();) {
    const std::string_view part = waiting.back();
    waiting.pop_back();
    auto vectors = server(std::array{prefix + std::string(part)}, task);
    if (!vectors && vectors.error().code == Errc::too_large && part.size() > kSmallestPartBytes) {
      const std::size_t middle = std::max<std::size_t>(1, character_start(part, part.size() / 2));
      waiting.insert(waiting.end(), {part.substr(middle), part.substr(0, middle)});
      continue;
    }
    if (!vectors) return std::unexpected(vectors.error());
    if (vectors->size() != 1 || (!sum.empty() && sum.size() != vectors->front().size()))
      return no_vectors();
    TRY(normalise(vectors->front()));
    add_scaled(vectors->front(), static_cast<float>(part.size() + 1), sum);
  }
  return sum;
}

Result<std::vector<Embedding>> served_batch(const Embedder::Server& server,
                                            std::span<const std::string> texts,
                                            const std::string& prefix, const Task& task) {
  std::vector<std::string> inputs;
  // Servers refuse an empty text.
  for (const std::string& text : texts) inputs.push_back(prefix + (text.empty() ? " " : text));
  auto vectors = server(inputs, task);
  if (!vectors && vectors.error().code == Errc::too_large) {
    vectors.emplace();
    for (const std::string& input : inputs) {
      const auto text = std::string_view(input).substr(prefix.size());
      vectors->push_back(TRY(served_in_parts(server, text, prefix, task)));
    }
  }
  if (!vectors) return vectors;
  if (vectors->size() != texts.size() || !are_alike(*vectors)) return no_vectors();
  for (Embedding& vector : *vectors) TRY(normalise(vector));
  return vectors;
}

}  // namespace

Embedder::Embedder(ModelFolder model, Tokenizer tokenizer, Encoder encoder, std::size_t threads)
    : model_(std::move(model)),
      tokenizer_(std::move(tokenizer)),
      encoder_(std::move(encoder)),
      threads_(threads) {}

Embedder::Embedder(ModelFolder model, Server server)
    : model_(std::move(model)), server_(std::move(server)) {}

Result<Embedder> Embedder::load(ModelFolder model, std::size_t threads) {
  auto loading = std::async(std::launch::async, Tokenizer::load, model.tokenizer);
  Encoder encoder = TRY(model.is_onnx() ? load_onnx_encoder(model) : load_bert_encoder(model));
  Tokenizer tokenizer = TRY(loading.get());
  return Embedder(std::move(model), std::move(tokenizer), std::move(encoder), threads);
}

Result<Embedding> Embedder::embed_query(std::string_view query) const {
  const std::string text(query);
  return std::move(TRY(embed({&text, 1}, model_.query_prefix, Task{}, {})).front());
}

Result<std::vector<Embedding>> Embedder::embed_passages(
    std::span<const std::string> passages, const Task& task,
    const std::function<void(double)>& on_share_done) const {
  return embed(passages, model_.passage_prefix, task, on_share_done);
}

Result<std::vector<float>> Embedder::centre() const {
  const std::vector<std::string> sentences(kEverydaySentences.begin(), kEverydaySentences.end());
  std::vector<float> mean;
  for (const Embedding& embedding : TRY(embed_passages(sentences, Task{}))) {
    add_scaled(embedding, 1.F / static_cast<float>(sentences.size()), mean);
  }
  return mean;
}

Result<std::vector<Embedding>> Embedder::ask_server(
    std::span<const std::string> texts, const std::string& prefix, const Task& task,
    const std::function<void(double)>& on_share_done) const {
  std::vector<Embedding> embeddings;
  while (embeddings.size() < texts.size() && !task.cancelled()) {
    const auto rest = texts.subspan(embeddings.size());
    auto batch =
        served_batch(server_, rest.first(std::min(rest.size(), kTextsPerRequest)), prefix, task);
    if (task.cancelled()) break;
    if (!batch) return fail(Errc::model_unavailable, "{}", batch.error().message);
    embeddings.append_range(*batch);
    if (!are_alike(embeddings)) return no_vectors();
    if (on_share_done)
      on_share_done(static_cast<double>(embeddings.size()) / static_cast<double>(texts.size()));
  }
  embeddings.resize(texts.size());
  return embeddings;
}

Result<std::vector<Embedder::Window>> Embedder::windows_of(std::span<const std::string> texts,
                                                           const std::string& prefix) const {
  const std::size_t prefix_length = TRY(tokenizer_->encode(trim(prefix))).size();
  const std::size_t frame =
      tokenizer_->opening().size() + prefix_length + tokenizer_->closing().size();
  if (model_.most_tokens < frame + kSmallestWindow) {
    return fail(Errc::model_unavailable, "It takes too few tokens at a time.");
  }
  const std::size_t room = model_.most_tokens - frame;
  std::vector<Window> windows;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const TokenIds ids = TRY(tokenizer_->encode(prefix + std::string(trim(texts[i]))));
    const auto lead = std::span(ids).first(std::min(prefix_length, ids.size()));
    auto rest = std::span(ids).subspan(lead.size());
    for (std::size_t parts = std::max<std::size_t>(1, (rest.size() + room - 1) / room); parts > 0;
         --parts) {
      Window window{i, tokenizer_->opening()};
      window.ids.append_range(lead);
      window.ids.append_range(rest.first(rest.size() / parts));
      window.ids.append_range(tokenizer_->closing());
      if (window.ids.empty()) window.ids.push_back(0);
      rest = rest.subspan(rest.size() / parts);
      windows.push_back(std::move(window));
    }
  }
  return windows;
}

Result<void> Embedder::run(std::span<Window*> batch) const {
  const std::size_t length = batch.front()->ids.size();
  const std::size_t width = model_.shape.width;
  TokenIds ids;
  for (const Window* window : batch) ids.append_range(window->ids);
  const std::vector<float> states = TRY(encoder_(ids, length, length));
  if (states.size() != ids.size() * width) {
    return fail(Errc::model_unavailable, "Its first output is not a vector for each token.");
  }
  const std::size_t pooled = model_.pooling == Pooling::mean ? length : 1;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    for (std::size_t token = 0; token < pooled; ++token) {
      add_scaled(std::span(states).subspan(((i * length) + token) * width, width), 1,
                 batch[i]->embedding);
    }
    TRY(normalise(batch[i]->embedding));
  }
  return {};
}

Result<std::vector<Embedding>> Embedder::embed(
    std::span<const std::string> texts, const std::string& prefix, const Task& task,
    const std::function<void(double)>& on_share_done) const {
  if (server_) return ask_server(texts, prefix, task, on_share_done);
  std::vector<Window> windows = TRY(windows_of(texts, prefix));
  std::vector<Window*> by_length;
  double total_tokens = 0;
  for (Window& window : windows) {
    by_length.push_back(&window);
    total_tokens += static_cast<double>(window.ids.size());
  }
  // Longest first, so that no thread is left with a long one at the end.
  std::ranges::sort(by_length, std::greater(), [](const Window* w) { return w->ids.size(); });
  const auto batches = batches_of(std::span(by_length));

  std::atomic<std::size_t> tokens_done = 0;
  TRY(in_parallel(batches.size(), threads_, task, [&](std::size_t i, bool reports) -> Result<void> {
    TRY(run(batches[i]));
    tokens_done += batches[i].size() * batches[i].front()->ids.size();
    if (reports && on_share_done) on_share_done(static_cast<double>(tokens_done) / total_tokens);
    return {};
  }));

  std::vector<Embedding> embeddings(texts.size());
  std::vector<bool> unfinished(texts.size());
  for (const Window& window : windows) {
    if (window.embedding.empty()) {
      unfinished[window.text] = true;
    } else {
      add_scaled(window.embedding, 1, embeddings[window.text]);
    }
  }
  for (std::size_t i = 0; i < embeddings.size(); ++i) {
    if (unfinished[i]) {
      embeddings[i].clear();
    } else {
      TRY(normalise(embeddings[i]));
    }
  }
  return embeddings;
}

}  // namespace keepstone
