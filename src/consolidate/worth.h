#pragma once

#include <cstdint>

#include "facts/tagging.h"

namespace keepstone {

/// Whether an English statement belongs in an account of its speaker's life, and if not, why not.
enum class Worth : std::uint8_t {
  /// A greeting, a remark on the other person or the conversation, or a passing need.
  small_talk,
  /// About the world, or people at large.
  impersonal,
  /// About the speaker, but it names nothing.
  vague,
  /// It has an "it" or a "they" that only an earlier sentence explains.
  dependent,
  worth_keeping,
};

[[nodiscard]] Worth worth_of(const TaggedText& words);

/// How much it names: one for each concept, time and strong feeling, and two for a name.
[[nodiscard]] int substance_of(const TaggedText& words);

/// Whether a language model might find a fact in it, though it cannot be quoted: it says something
/// of substance in the first person, or of somebody or something named.
[[nodiscard]] bool may_tell_something(const TaggedText& words);

[[nodiscard]] bool has_loose_pronoun(const TaggedText& words);

/// Whether the clause at `at` is about the conversation: "I was wondering", "can you".
[[nodiscard]] bool opens_small_talk(const TaggedText& words, int at);

}  // namespace keepstone
