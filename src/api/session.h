#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/settings.h"
#include "memory/mind.h"
#include "models/chosen_model.h"

namespace keepstone {

/// What is absent comes from the environment, then from the defaults.
struct SessionOptions {
  std::optional<std::string> home;
  std::optional<std::string> mind;
  bool offline = false;
};

/// A home, one of its minds and the models, kept open across the requests of one process.
class Session {
 public:
  /// Opens and creates nothing yet.
  [[nodiscard]] static Result<std::unique_ptr<Session>> start(const SessionOptions& options,
                                                              Effects effects);

  [[nodiscard]] const MindFiles& files() const { return files_; }
  [[nodiscard]] const Effects& effects() const { return effects_; }
  [[nodiscard]] Path settings_file() const { return files_.home / "config.toml"; }
  /// The defaults when the file is faulty, which `settings_fault` then says.
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const std::optional<Error>& settings_fault() const { return settings_fault_; }
  [[nodiscard]] const ModelStore& model_store() const { return model_store_; }
  [[nodiscard]] Network network() const { return real_network(offline_); }
  [[nodiscard]] EmbeddingModel& model() { return model_; }
  [[nodiscard]] RerankingModel& reranker() { return reranker_; }

  /// Runs `work` on the mind; on an empty one if there is none yet; or, with a notice and
  /// `is_fallback`, on the spare copy if the mind cannot be read.
  using Reader = std::function<Result<void>(Mind&, bool is_fallback)>;
  [[nodiscard]] Result<void> read(Task& task, const Reader& work);

  /// The mind, for a change. The first creates it; the second fails with `not_found` if there is
  /// none. Neither ever gives the spare copy.
  [[nodiscard]] Result<Mind*> mind_or_new(Task& task);
  [[nodiscard]] Result<Mind*> existing_mind(Task& task);

  /// Does the writing that reads put off. Call it once a reply has been sent.
  void catch_breath();

  /// Why erased text may still be on the disk, if it may.
  [[nodiscard]] std::optional<Error> unfinished_erasure() const;

  [[nodiscard]] std::string no_mind_yet() const;

 private:
  Session(MindFiles files, Effects effects, Result<Settings> settings, Path models, bool offline);

  [[nodiscard]] Result<Mind*> open(Task& task);

  MindFiles files_;
  Effects effects_;
  Settings settings_;
  std::optional<Error> settings_fault_;
  bool offline_;
  ModelStore model_store_;
  EmbeddingModel model_;
  RerankingModel reranker_;
  std::optional<Mind> mind_;
};

}  // namespace keepstone
