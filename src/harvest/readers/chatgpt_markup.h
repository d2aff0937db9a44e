#pragma once

#include <string>
#include <string_view>

namespace keepstone {

/// A reply as the person saw it: without the citation, widget and canvas markers that ChatGPT's
/// own page turns into buttons and frames.
[[nodiscard]] std::string strip_chatgpt_markup(std::string_view reply);

}  // namespace keepstone
