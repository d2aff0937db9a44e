#pragma once

#include <string_view>

namespace keepstone {

/// The source of what the chat holds that tells nothing new: bare questions, errands, what tools
/// gave, and answers drawn from memory. Searches and consolidation pass over these unless asked, or
/// a fact would be buried under the times that it was asked for.
inline constexpr std::string_view kEchoSource = "assistant-echo";

}  // namespace keepstone
