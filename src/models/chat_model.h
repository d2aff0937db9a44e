#pragma once

#include <functional>
#include <memory>
#include <string>

#include "models/language_model.h"

namespace keepstone {

/// The chat model, for one turn. Its calls, its spending and its budget of remote tokens start at
/// nothing. The `ChatModel` must outlive it.
class ChatLease {
 public:
  [[nodiscard]] LanguageModel& operator*() const { return *model_; }
  [[nodiscard]] LanguageModel* operator->() const { return model_.get(); }

  /// The strictest class that its first choice may be given.
  [[nodiscard]] Privacy reach() const { return reach_; }

 private:
  friend class ChatModel;
  ChatLease() = default;

  /// Lets the next turn in when it goes.
  std::shared_ptr<void> turn_;
  std::unique_ptr<LanguageModel> model_;
  Privacy reach_ = Privacy::restricted;
};

/// The model that `chat` speaks with: that of KEEPSTONE_CHAT_MODEL, else the setting chat_model,
/// else language_model. It stays loaded across turns. Safe to share between threads.
class ChatModel {
 public:
  /// The settings are read for each turn, so another model can be chosen without a restart.
  ChatModel(std::function<Result<Settings>()> read_settings, Network network, Effects effects);
  ~ChatModel();

  /// Waits for any other turn, until `task` is cancelled. Fails with `model_unavailable` and the
  /// next step if no model is chosen.
  [[nodiscard]] Result<ChatLease> lease(ProviderReach reach, Task& task);

  /// True for a faulty choice too, which `lease` then explains.
  [[nodiscard]] bool is_chosen() const;

  /// Of the first choice, or empty if there is none. A server that was named by its address alone
  /// is asked.
  [[nodiscard]] Result<std::string> name(const Task& task) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The variable that overrides the settings.
inline constexpr const char* kChatModelVariable = "KEEPSTONE_CHAT_MODEL";

}  // namespace keepstone
