#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/task.h"
#include "models/catalog.h"
#include "models/encoder.h"
#include "models/model_folder.h"
#include "models/tokenizer.h"

namespace keepstone {

/// Of unit length.
using Embedding = std::vector<float>;

/// Turns text into vectors. A text's vector depends on that text alone, never on its batch.
/// A text longer than the model's window is embedded in parts, and they are averaged.
class Embedder {
 public:
  static constexpr Job kJob = Job::embedding;

  /// `threads` is 0 for one on each core.
  [[nodiscard]] static Result<Embedder> load(ModelFolder model, std::size_t threads);

  /// Gives a vector of any length for each text, or fails.
  using Server = std::function<Result<std::vector<Embedding>>(std::span<const std::string> texts,
                                                              const Task& task)>;
  /// A model that another program runs. Of `model`, only the fingerprint and prefixes are used.
  Embedder(ModelFolder model, Server server);

  [[nodiscard]] const std::string& fingerprint() const { return model_.fingerprint; }

  [[nodiscard]] Result<Embedding> embed_query(std::string_view query) const;

  /// One embedding for each passage, batched by length. If the task is cancelled, those not yet
  /// done are empty. `on_share_done` is called on this thread, with a number from 0 to 1.
  [[nodiscard]] Result<std::vector<Embedding>> embed_passages(
      std::span<const std::string> passages, const Task& task,
      const std::function<void(double)>& on_share_done = {}) const;

  /// Where this model puts everyday text, on average. It comes from fixed sentences, so it holds
  /// nothing of the owner's.
  [[nodiscard]] Result<std::vector<float>> centre() const;

 private:
  struct Window;

  Embedder(ModelFolder model, Tokenizer tokenizer, Encoder encoder, std::size_t threads);

  [[nodiscard]] Result<std::vector<Embedding>> embed(
      std::span<const std::string> texts, const std::string& prefix, const Task& task,
      const std::function<void(double)>& on_share_done) const;
  [[nodiscard]] Result<std::vector<Embedding>> ask_server(
      std::span<const std::string> texts, const std::string& prefix, const Task& task,
      const std::function<void(double)>& on_share_done) const;
  [[nodiscard]] Result<std::vector<Window>> windows_of(std::span<const std::string> texts,
                                                       const std::string& prefix) const;
  [[nodiscard]] Result<void> run(std::span<Window*> batch) const;

  ModelFolder model_;
  /// Either these two or `server_`.
  std::optional<Tokenizer> tokenizer_;
  Encoder encoder_;
  Server server_;
  std::size_t threads_ = 0;
};

}  // namespace keepstone
