#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gate/assertions.h"
#include "gate/words.h"

// A shallow parse of one English sentence: who each clause is about, and how each word is meant.

namespace keepstone {

/// What the words before it do to a word. In "I hope to move", "move" is desired.
using Moods = std::uint16_t;

namespace mood {
inline constexpr Moods kNegated = 1U << 0U;
/// "Used to", "gave up", "no longer".
inline constexpr Moods kEnded = 1U << 1U;
inline constexpr Moods kPast = 1U << 2U;
inline constexpr Moods kOngoing = 1U << 3U;
inline constexpr Moods kPlanned = 1U << 4U;
inline constexpr Moods kDesired = 1U << 5U;
inline constexpr Moods kHedged = 1U << 6U;
inline constexpr Moods kConditional = 1U << 7U;
inline constexpr Moods kReported = 1U << 8U;
inline constexpr Moods kAsked = 1U << 9U;
/// Fiction, pasted text, and what was taken back.
inline constexpr Moods kUnreal = 1U << 10U;
inline constexpr Moods kFromAssistant = 1U << 11U;
/// "Prefers", "needs": it does not weaken a statement, but may be said of a request or a wish.
inline constexpr Moods kWilling = 1U << 12U;
/// It says that some words are a story or a letter, and so may repeat them.
inline constexpr Moods kFramed = 1U << 13U;

[[nodiscard]] constexpr bool has(Moods moods, Moods any) { return (moods & any) != 0; }
}  // namespace mood

/// Who or what a clause is about.
struct Subject {
  /// The meanings by which it goes: "brother" and "luka". Empty if it could be anybody.
  std::vector<std::string> names;
  bool is_person = false;
  /// "We": the speaker, and others who are not named.
  bool is_group = false;
  /// For "he" or "she" with nobody to refer to: the speaker, whom it cannot mean.
  std::string other_than;
};

struct Term {
  Word word;
  /// The same for synonyms. For "I" and "you", that of the person's name.
  std::string meaning;
  bool is_content = false;
  /// It gives a mood to what follows: "want", "stopped", "says".
  bool is_marker = false;
  /// Part of a `Value`.
  bool is_value = false;
  bool is_in_subject = false;
  /// Taken for granted, as "my daughter" is even in a question.
  bool is_given = false;
  Moods moods = 0;
  /// The meaning of whoever has it, where that is said.
  std::string owner;
  std::size_t clause = 0;
  /// Counts clauses, and also the members of a list.
  std::size_t phrase = 0;
};

struct Clause {
  /// Places in the terms: where it starts, where its subject ends, and where it ends.
  std::size_t begin = 0;
  std::size_t predicate = 0;
  std::size_t end = 0;
  Subject subject;
  /// The first word that says something of the subject.
  std::optional<std::size_t> head;
  bool is_passive = false;
  /// Of all of its terms.
  Moods moods = 0;
};

struct Parse {
  std::vector<Term> terms;
  std::vector<Clause> clauses;
  std::vector<Value> values;

  /// Empty for a place outside the sentence.
  [[nodiscard]] std::string_view text_at(std::size_t i) const {
    return i < terms.size() ? std::string_view(terms[i].word.text) : std::string_view();
  }
};

/// Who is talking, by name.
struct Scene {
  std::string speaker;
  /// Empty if it is not clear.
  std::string listener;
  /// The meanings of the names of all who speak.
  std::span<const std::string> cast;
  /// Whom "he" or "she" would mean. Reading a sentence moves it on.
  Subject last_mentioned;
};

[[nodiscard]] Parse read_sentence(std::string_view text, Stance stance, Scene& scene);

/// The part of `read_sentence` that sets moods and heads.
void mark_moods(Parse& reading, Stance stance);

/// The meaning of a name's first word.
[[nodiscard]] std::string meaning_of_name(std::string_view name);

}  // namespace keepstone
