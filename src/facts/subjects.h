#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "facts/tagging.h"
#include "memory/annotation.h"

// What a sentence speaks of, and how it relates them.

namespace keepstone {

/// The noun that says what the name at `at` is: "sister" in "my sister Ana", "Ana is my sister" and
/// "a sister called Ana". -1 if there is none.
[[nodiscard]] int describing_noun(const TaggedText& words, int at);

/// The concept that the noun phrase ending at `at` stands for, or nothing.
[[nodiscard]] std::string concept_at(const TaggedText& words, int at);

[[nodiscard]] std::vector<std::string> concepts_in(const TaggedText& words);

[[nodiscard]] std::vector<Mention> mentions_in(const TaggedText& words,
                                               std::span<const std::string> known_names);

/// Relations that are stated to hold, or to have held. An edge ends at a name or a concept.
[[nodiscard]] std::vector<Edge> edges_in(const TaggedText& words, std::string_view speaker);

}  // namespace keepstone
