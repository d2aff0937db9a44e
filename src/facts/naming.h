#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "facts/tagging.h"

namespace keepstone {

/// The words of a text, with each compound, name and quoted title as one. Only names and numbers
/// have their part of speech yet.
[[nodiscard]] std::vector<Tagged> words_and_names(std::string_view text,
                                                  std::span<const std::string> known_names);

/// Whether `name` is one of `known_names`, or short for one.
[[nodiscard]] bool is_known_name(std::string_view name, std::span<const std::string> known_names);

}  // namespace keepstone
