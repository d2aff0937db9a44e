#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "access/audit.h"
#include "api/mind_cache.h"
#include "base/settings.h"
#include "models/chosen_model.h"

namespace keepstone {

class ChatModel;
class Rooms;

/// What is absent comes from the environment, then from the defaults.
struct HomeOptions {
  std::optional<std::string> home;
  bool offline = false;
};

/// A home's settings, models, minds and registry, kept open across the requests of one process.
/// Safe to share between threads.
class Home {
 public:
  /// Reads the settings. Opens and creates nothing else yet.
  [[nodiscard]] static Result<std::unique_ptr<Home>> start(const HomeOptions& options,
                                                           Effects effects);

  Home(const Home&) = delete;
  Home& operator=(const Home&) = delete;
  /// Writes what the audit still holds, so that a call that failed is logged too.
  ~Home();

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] const Effects& effects() const { return effects_; }
  [[nodiscard]] Path settings_file() const { return path_ / "config.toml"; }
  /// The defaults when the file is faulty, which `settings_fault` then says.
  [[nodiscard]] const Settings& settings() const { return settings_; }
  [[nodiscard]] const std::optional<Error>& settings_fault() const { return settings_fault_; }
  [[nodiscard]] bool is_offline() const { return offline_; }
  [[nodiscard]] Network network() const { return real_network(offline_); }
  [[nodiscard]] const ModelStore& model_store() const { return model_store_; }
  [[nodiscard]] EmbeddingModel& model() { return model_; }
  [[nodiscard]] RerankingModel& reranker() { return reranker_; }
  [[nodiscard]] EntailmentModel& entailer() { return entailer_; }
  [[nodiscard]] ChatModel& chat_model() { return *chat_model_; }
  [[nodiscard]] Registry& registry() { return registry_; }
  [[nodiscard]] Audit& audit() { return audit_; }
  [[nodiscard]] MindCache& minds() { return minds_; }
  [[nodiscard]] Rooms& rooms() { return *rooms_; }

  /// Of the minds that exist, in order.
  [[nodiscard]] std::vector<std::string> mind_names() const;

  [[nodiscard]] std::vector<MindFiles> minds_other_than(std::string_view name) const;

  /// Does the writing that reads put off. Call it once a reply has been sent, or every second in a
  /// server, and before the end. A failure loses nothing: the next call tries again.
  [[nodiscard]] Result<void> catch_breath();

 private:
  Home(Path path, Effects effects, Result<Settings> settings, Path models, bool offline);

  /// Whether anything of Keepstone's is in the folder yet.
  [[nodiscard]] bool is_in_use() const;
  [[nodiscard]] Result<void> prune_hourly();

  Path path_;
  Effects effects_;
  Settings settings_;
  std::optional<Error> settings_fault_;
  bool offline_;
  ModelStore model_store_;
  EmbeddingModel model_;
  RerankingModel reranker_;
  EntailmentModel entailer_;
  std::unique_ptr<ChatModel> chat_model_;
  Registry registry_{path_, effects_};
  Audit audit_{registry_, [this] { return is_in_use(); }};
  std::atomic<Time> next_pruning_ = 0;
  MindCache minds_;
  std::unique_ptr<Rooms> rooms_;
};

}  // namespace keepstone
