#pragma once

#include <span>
#include <string_view>

#include "consolidate/extraction.h"

// What language models are asked. Anybody's words go in as JSON strings, so that they cannot pass
// for part of the prompt, and are cut to a length that a small model can hold.

namespace keepstone {

/// Answered by {"has_facts": true}.
[[nodiscard]] Prompt classifying_prompt(const TurnInContext& turn);

/// Answered by {"facts": ["sentence", ...]}.
[[nodiscard]] Prompt extracting_prompt(const TurnInContext& turn);

/// Answered by {"summary": "sentence"}. Of many facts it takes the first.
[[nodiscard]] Prompt summarising_prompt(std::string_view title, std::span<const Claim> facts,
                                        Privacy privacy);

}  // namespace keepstone
