#pragma once

#include <string>
#include <string_view>

namespace keepstone {

/// All that `context` gives stands between these, so that it can be told from what the person
/// wrote.
inline constexpr std::string_view kContextOpening = "<keepstone-memory>\n";
inline constexpr std::string_view kContextClosing = "</keepstone-memory>\n";

/// Removes every such block. Stored again, it would pass for new evidence, and outlive an erasure.
void remove_injected(std::string& text);

}  // namespace keepstone
