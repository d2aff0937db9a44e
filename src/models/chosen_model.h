#pragma once

#include <chrono>
#include <mutex>
#include <optional>
#include <string>

#include "base/settings.h"
#include "models/embedder.h"
#include "models/entailer.h"
#include "models/model_store.h"
#include "models/reranker.h"

namespace keepstone {

/// The model that the settings name for a job, found, downloaded and loaded only when it is needed.
/// Every failure is `model_unavailable` with the next step, or `interrupted`. Safe to share between
/// threads.
template <class Loaded>
class ChosenModel {
 public:
  ChosenModel(const ModelStore& store, const Settings& settings, bool offline);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_turned_off() const { return name_ == "none"; }
  /// Null for a folder.
  [[nodiscard]] const CatalogModel* known() const { return known_; }

  /// Quick, and never downloads.
  [[nodiscard]] Result<ModelFolder> inspect() const;

  /// Downloads the model on first use. A failure is remembered for a minute, so that a batch does
  /// not wait for the network on every line.
  [[nodiscard]] Result<const Loaded*> load(const Task& task);

  /// A fault of the model's, as its user should hear of it.
  [[nodiscard]] Error unusable(const Error& cause) const;

 private:
  [[nodiscard]] Result<Loaded> download_and_load(const Task& task) const;
  [[nodiscard]] std::string command_to_fetch() const;

  const ModelStore* store_;
  const CatalogModel* known_;
  std::string name_;
  std::size_t threads_;
  bool offline_;
  std::mutex loading_;
  std::optional<Result<Loaded>> loaded_;
  std::chrono::steady_clock::time_point tried_at_;
  /// Of the model that is loaded. It has a lock of its own, so that a download holds up no look.
  mutable std::mutex looking_;
  std::optional<ModelFolder> folder_;
};

using EmbeddingModel = ChosenModel<Embedder>;
using RerankingModel = ChosenModel<Reranker>;
using EntailmentModel = ChosenModel<Entailer>;

/// The job whose model this setting names, if it is such a setting.
[[nodiscard]] std::optional<Job> job_set_by(std::string_view key);
/// Fails unless `choice` is "none", a model of the catalog that does this job, or a folder's path.
[[nodiscard]] Result<void> check_model_choice(Job job, const std::string& choice);
[[nodiscard]] Result<void> check_model_choices(const Settings& settings);
[[nodiscard]] bool names_a_folder(std::string_view choice);

}  // namespace keepstone
