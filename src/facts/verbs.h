#pragma once

#include <cstddef>
#include <string>

#include "facts/clauses.h"

namespace keepstone {

/// As `FactClause::verb`.
[[nodiscard]] std::string lemma_of(const FactTerm& term);

/// Where the verbs of a clause start. The size of `terms` if there are none.
[[nodiscard]] std::size_t find_verb(Terms terms);

/// Sets the verb, tense and negation from the verbs that open `terms`, and gives what follows.
[[nodiscard]] Terms read_verbs(Terms terms, FactClause& clause);

}  // namespace keepstone
