#pragma once

#include <cstdint>
#include <string_view>

namespace keepstone {

/// About how many tokens a language model will make of the text, erring high. Every model has a
/// tokenizer of its own, and few are public. Lines count apart, so the counts of lines add up.
[[nodiscard]] std::int64_t count_tokens(std::string_view text);

}  // namespace keepstone
