#pragma once

#include <string_view>
#include <vector>

#include "base/text.h"

namespace keepstone {

/// The sentences of `text`, trimmed and in order. None crosses a line, unless the line was only
/// wrapped. A speaker who breaks off ("at 7, no wait, 9") starts a new one.
[[nodiscard]] std::vector<ByteRange> split_sentences(std::string_view text);

/// The length of the words with which a sentence corrects the one before ("Sorry, I mean"), or 0.
[[nodiscard]] std::size_t correction_length(std::string_view sentence);

/// Whether it takes back all of the sentence before: "Just kidding."
[[nodiscard]] bool takes_back(std::string_view sentence);

}  // namespace keepstone
