#pragma once

#include <algorithm>

#include "gate/objections.h"

namespace keepstone {

/// One word of the claim beside one use of it in the source.
struct WordComparison {
  const Evidence& evidence;
  const Matches& matches;
  std::size_t term_number = 0;
  Place use;
  const Term& claimed_term = evidence.claim.terms[term_number];
  const Clause& claimed_clause = evidence.claim.clauses[claimed_term.clause];
  const Term& said_term = use.term();

  [[nodiscard]] bool is_head() const { return claimed_clause.head == term_number; }

  [[nodiscard]] bool are_both_heads() const { return is_head() && use.clause().head == use.index; }

  [[nodiscard]] Objection object(Verdict verdict, std::string_view reason, float score) const {
    return {verdict, reason, score, use.line};
  }

  /// Where the line has the head of the claim's clause.
  [[nodiscard]] std::vector<Place> heads_in_line() const {
    std::vector<Place> heads =
        claimed_clause.head ? matches[*claimed_clause.head] : std::vector<Place>();
    std::erase_if(heads, [&](Place place) { return place.line != use.line; });
    return heads;
  }
};

/// Whether the word is said of the same person or thing.
[[nodiscard]] std::optional<Objection> object_to_role(const WordComparison& words);

/// Whether the clause has the giver for the taker, or the wrong person asking.
[[nodiscard]] std::optional<Objection> object_to_agent(const Evidence& evidence,
                                                       const Matches& matches,
                                                       const Clause& clause);

}  // namespace keepstone
