#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "wiki/wiki.h"

namespace keepstone {

/// The lines at the foot of one of `wiki.pages()` that lead to others. Each starts with
/// `kSignpost`.
[[nodiscard]] std::vector<std::string> navigation_of(const Wiki& wiki, const WikiPage& page);

inline constexpr std::string_view kSignpost = "→ ";

}  // namespace keepstone
