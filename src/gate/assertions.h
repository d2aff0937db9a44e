#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace keepstone {

/// What a speaker does with a sentence. Only a statement is a fact as it stands.
enum class Stance : std::uint8_t {
  statement,
  question,
  request,
  wish,
  supposition,
  fiction,
  pasted,
  retracted
};

inline constexpr std::array<std::string_view, 8> kStanceNames = {
    "statement", "question", "request", "wish", "supposition", "fiction", "pasted", "retracted"};

struct Sentence {
  ByteRange range;
  Stance stance = Stance::statement;
};

/// The sentences of one turn, in order and trimmed. Each is read in the light of the others: what
/// follows "Write a story:" is fiction, and code and quoted letters are pasted.
[[nodiscard]] std::vector<Sentence> sentences_of(std::string_view turn);

/// Whether the turns that follow this one are play-acting.
[[nodiscard]] bool starts_role_play(std::string_view turn);
[[nodiscard]] bool ends_fiction(std::string_view text);

/// Whether it opens with a verb that tells somebody what to do.
[[nodiscard]] bool is_command(std::string_view sentence);

}  // namespace keepstone
