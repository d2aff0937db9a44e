#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/settings.h"
#include "models/model_store.h"

namespace keepstone {

/// A GGUF model that can be downloaded to chat with.
struct PinnedChatModel {
  /// It has one file.
  CatalogModel model;
  /// The main memory that it takes beside its weights.
  std::int64_t working_bytes = 0;
};

/// The smallest first.
[[nodiscard]] std::span<const PinnedChatModel> pinned_chat_models();

/// A model that the owner could chat with, on this machine.
struct ChatOffer {
  std::string name;
  std::string about;
  std::int64_t bytes = 0;
  /// The value of chat_model that chooses it.
  std::string setting;
  /// Null for one of Ollama's.
  const CatalogModel* download = nullptr;
  bool is_recommended = false;
};

/// The models of a running Ollama, and then those of `pinned` that fit in the memory that GGUF
/// models may take. One is recommended, if there are any. Downloads nothing.
[[nodiscard]] std::vector<ChatOffer> chat_offers(std::span<const PinnedChatModel> pinned,
                                                 const Settings& settings, const ModelStore& store,
                                                 const Network& network, Task& task);

}  // namespace keepstone
