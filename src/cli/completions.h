#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

// A shell's script only hands the typed words back to the program, so it never falls behind it.

namespace keepstone {

inline constexpr std::array<std::string_view, 3> kShells = {"bash", "zsh", "fish"};

/// `shell` is one of `kShells`.
[[nodiscard]] std::string_view completion_script(std::string_view shell);

/// What could finish the last of `typed`, the words after the program's name: a line for each, with
/// a tab before its description. For a path it is the one line ":files".
[[nodiscard]] std::string completions_for(std::span<const std::string> typed);

}  // namespace keepstone
