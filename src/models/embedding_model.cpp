#include "models/embedding_model.h"

#include "base/places.h"

namespace keepstone {

EmbeddingModel::EmbeddingModel(const ModelStore& store, const Settings& settings, bool offline)
    : store_(&store),
      known_(find_in_catalog(settings.embedding_model)),
      name_(known_ != nullptr ? known_->name : settings.embedding_model),
      threads_(static_cast<std::size_t>(settings.embedding_threads)),
      offline_(offline) {}

bool EmbeddingModel::names_a_folder(const std::string& setting) {
  return setting.starts_with('/') || setting.starts_with("~/");
}

Result<void> EmbeddingModel::check_setting(const std::string& setting) {
  if (setting == "none" || names_a_folder(setting) || find_in_catalog(setting) != nullptr)
    return {};
  return fail(
      Errc::invalid_settings,
      "'{}' is neither a model that `keepstone models` lists nor the full path of a folder. "
      "Choose one with `keepstone config set embedding_model NAME`.",
      setting);
}

Error EmbeddingModel::unusable(const Error& cause) const {
  if (cause.code == Errc::interrupted) return cause;
  return {Errc::model_unavailable,
          fmt("The model {} cannot be used. {} {}", name_, cause.message,
              known_ != nullptr ? "Run `keepstone models pull` to mend it."
                                : "Mend the folder, or choose a model from `keepstone models`.")};
}

Result<ModelFolder> EmbeddingModel::inspect() const {
  if (is_turned_off()) {
    return fail(Errc::model_unavailable,
                "The setting embedding_model is none; `keepstone config unset embedding_model` "
                "turns search by meaning on.");
  }
  if (known_ != nullptr && !store_->has(*known_)) {
    return fail(Errc::model_unavailable,
                "The model {} is not downloaded{}. Run `keepstone embed`{}.", name_,
                offline_ ? ", and offline mode is on" : "", offline_ ? " when online" : "");
  }
  return ModelFolder::inspect(known_ != nullptr ? store_->folder_of(*known_) : absolute_path(name_))
      .transform_error([this](const Error& cause) { return unusable(cause); });
}

Result<Embedder> EmbeddingModel::download_and_load(const Task& task) const {
  if (known_ != nullptr && !store_->has(*known_)) {
    if (const auto done = store_->download(*known_, task); !done) {
      TRY(task.keep_going());
      if (!offline_) {
        return fail(Errc::model_unavailable,
                    "The model {} could not be downloaded: {} Run `keepstone embed` to try again.",
                    name_, done.error().message);
      }
    }
  }
  return Embedder::load(TRY(inspect()), threads_).transform_error([this](const Error& cause) {
    return unusable(cause);
  });
}

Result<const Embedder*> EmbeddingModel::load(const Task& task) {
  if (!loaded_ || (!*loaded_ && loaded_->error().code == Errc::interrupted)) {
    loaded_ = download_and_load(task);
  }
  if (!*loaded_) return std::unexpected(loaded_->error());
  return &**loaded_;
}

}  // namespace keepstone
