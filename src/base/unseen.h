#pragma once

#include <string>
#include <string_view>

namespace keepstone {

/// For a command that is to be approved, which must be seen as a shell will read it. A character
/// that is invisible, or that passes for a space or a line end, becomes its number: "<U+200B>".
[[nodiscard]] std::string with_unseen_numbered(std::string_view text);

}  // namespace keepstone
