#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "gate/evidence.h"

// The checks that need no model. They can stop a claim, but never pass one.

namespace keepstone {

/// A word of the source.
struct Place {
  const Line* line = nullptr;
  std::size_t index = 0;

  [[nodiscard]] const Term& term() const { return line->reading.terms[index]; }
  [[nodiscard]] const Clause& clause() const { return line->reading.clauses[term().clause]; }
};

/// For each term of the claim, where the source has it. Nowhere, for a function word.
using Matches = std::vector<std::vector<Place>>;

[[nodiscard]] Matches match_terms(const Evidence& evidence);

/// Whether the term names one of the speakers.
[[nodiscard]] bool is_of_cast(const Term& term, const Evidence& evidence);

struct Objection {
  Verdict verdict = Verdict::unsupported;
  std::string_view reason;
  /// About how often a claim is true in spite of it.
  float score = 0;
  /// Null if the fault is something that the source lacks.
  const Line* line = nullptr;
};

/// Names, numbers, dates, strength and causes.
[[nodiscard]] std::optional<Objection> object_to_details(const Evidence& evidence,
                                                         const Matches& matches);

/// Who did it, whether it is so, when, and whether it was said as a fact.
[[nodiscard]] std::optional<Objection> object_to_sense(const Evidence& evidence,
                                                       const Matches& matches);

/// The source's words put together in another way: swapped, spliced, or with a "not" added.
[[nodiscard]] std::optional<Objection> object_to_arrangement(const Evidence& evidence,
                                                             const Matches& matches);

}  // namespace keepstone
