#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "facts/phrases.h"

namespace keepstone {

/// A preposition and the words that it governs.
struct Adjunct {
  std::string preposition;
  Phrase terms;
};

/// One thing that a fact says, in a plain form. "I've stopped smoking" is "I", "smoke", negated,
/// and "Priya is my manager" is "my manager", "be", "Priya".
struct FactClause {
  Phrase subject;
  /// As in a dictionary, or else a stem. Empty if none was found.
  std::string verb;
  Phrase object;
  /// Without the date of a past event, unless that is a birth.
  std::vector<Adjunct> adjuncts;

  bool is_negated = false;
  bool is_past = false;
  /// "Am reading".
  bool is_ongoing = false;
  /// Dated by a year, so perhaps before the fact that it is compared with.
  bool is_long_ago = false;
  /// "Now", "no longer", "became".
  bool states_change = false;
  /// "Also", "another".
  bool adds = false;
  /// A question, plan, guess or condition, or true only for a while.
  bool is_unsure = false;

  /// Whether it says how things are now, or how they have become.
  [[nodiscard]] bool holds_now() const { return !is_past || (states_change && !is_long_ago); }
  [[nodiscard]] bool tells_of_birth() const {
    return verb == "be" && object.size() == 1 && object[0].is("born");
  }
  /// The words after the first of these prepositions.
  [[nodiscard]] Terms after(std::string_view prepositions) const;
  /// The adjuncts' words, but for those after these prepositions.
  [[nodiscard]] Phrase conditions(std::string_view except = {}) const;
  /// The object and the adjuncts' words.
  [[nodiscard]] Phrase predicate() const { return joined(object, conditions()); }
};

/// By word lists and word order. What it cannot read comes out as a clause with no verb.
[[nodiscard]] std::vector<FactClause> clauses_of(Terms terms);

}  // namespace keepstone
