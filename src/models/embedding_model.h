#pragma once

#include <optional>
#include <string>

#include "base/settings.h"
#include "models/embedder.h"
#include "models/model_store.h"

namespace keepstone {

/// The model that the settings name, found, downloaded and loaded only when it is needed.
/// Every failure is `model_unavailable` with the next step, or `interrupted`.
class EmbeddingModel {
 public:
  EmbeddingModel(const ModelStore& store, const Settings& settings, bool offline);

  /// Fails unless `setting` is "none", a name in the catalog, or the path of a folder.
  [[nodiscard]] static Result<void> check_setting(const std::string& setting);
  [[nodiscard]] static bool names_a_folder(const std::string& setting);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool is_turned_off() const { return name_ == "none"; }

  /// Quick, and never downloads.
  [[nodiscard]] Result<ModelFolder> inspect() const;

  /// Downloads the model on first use. A failure is remembered, so that a batch does not wait for
  /// the network on every line.
  [[nodiscard]] Result<const Embedder*> load(const Task& task);

  /// A fault of the model's, as its user should hear of it.
  [[nodiscard]] Error unusable(const Error& cause) const;

 private:
  [[nodiscard]] Result<Embedder> download_and_load(const Task& task) const;

  const ModelStore* store_;
  const CatalogModel* known_;
  std::string name_;
  std::size_t threads_;
  bool offline_;
  std::optional<Result<Embedder>> loaded_;
};

}  // namespace keepstone
