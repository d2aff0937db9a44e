#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/network.h"
#include "models/language/choice.h"

// Asks servers which models they have.

namespace keepstone {

/// The first model for chat that an OpenAI-compatible server lists.
[[nodiscard]] Result<ModelChoice> model_served_at(const std::string& base_url,
                                                  const Network& network, const Task& task);

struct OllamaModel {
  ModelChoice choice;
  std::int64_t bytes = 0;
  /// Such as "4.0B". Empty if Ollama does not say.
  std::string parameters;
};

/// Those that can chat and that run on this machine, from the Ollama at OLLAMA_HOST or its usual
/// port. Empty if none answers. While KEEPSTONE_TEST_ROOT is set, the usual port is left alone.
[[nodiscard]] std::vector<OllamaModel> ollama_chat_models(const Network& network, Task& task);

}  // namespace keepstone
