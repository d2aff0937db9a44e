#pragma once

#include <string_view>

#include "base/network.h"
#include "models/embedder.h"

// An embedding model behind Ollama or an OpenAI-compatible server. Every item is embedded, the
// restricted ones too, so the server must be on this machine.

namespace keepstone {

/// Its fingerprint and prefixes, without calling it. Fails unless it can be used for embeddings.
[[nodiscard]] Result<ModelFolder> describe_served_embedder(std::string_view choice);

/// Calls it once, so that a server that is not there fails here.
[[nodiscard]] Result<Embedder> open_served_embedder(std::string_view choice, Network network);

}  // namespace keepstone
