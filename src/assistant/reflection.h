#pragma once

#include <string>
#include <vector>

#include "assistant/assistant.h"
#include "models/language_model.h"

// What the assistant makes of the conversation once it is quiet.

namespace keepstone {

struct Reflection {
  /// Beliefs that the gate accepted, and of those the ones that wait in `review` as contested.
  std::int64_t facts = 0;
  std::int64_t contested = 0;
  std::int64_t rejected = 0;
  std::int64_t procedures = 0;
  /// Changes to the identity, which wait for the owner.
  std::int64_t proposals = 0;
};

/// Distils the owner's unread turns, and keeps the how-tos among them. Doing it again adds nothing.
[[nodiscard]] Result<Reflection> reflect(const Assistant& assistant, const LanguageModels& models);

}  // namespace keepstone
