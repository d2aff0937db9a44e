#pragma once

#include <string_view>
#include <vector>

#include "facts/clauses.h"

// The ways in which one clause can put an end to another.

namespace keepstone {

inline constexpr std::string_view kSwitching =
    "switch migrate move change upgrade downgrade convert transfer";

/// Never for "it" or "she", nor for "my friend", of whom there are many. "Ana" is "my sister Ana".
[[nodiscard]] bool is_same_subject(Terms a, Terms b);

/// Of "my sister Ana", "Ana".
[[nodiscard]] Terms own_name(Terms subject);

/// Whether it leans on a word such as "it", whose meaning lies outside the sentence.
[[nodiscard]] bool is_vague(Terms terms);

/// Whether one may have several at once, so that naming another replaces nothing.
[[nodiscard]] bool is_one_of_many(Terms subject);

/// Something that has one value at a time.
struct Attribute {
  Phrase holder;
  std::string_view name;
  Phrase value;
  /// "In winter", "on Fridays".
  Phrase conditions;
};

[[nodiscard]] std::vector<Attribute> attributes_of(const FactClause& clause);

/// "I live in Leeds", then "I moved to Cork".
[[nodiscard]] bool changes_attribute(const FactClause& earlier, const FactClause& later);

/// "I was born in 1984", then "in 1987". Also a relative's job, a named pet's breed and the like.
[[nodiscard]] bool changes_trait(const FactClause& earlier, const FactClause& later);

/// "I weigh 84 kg", then "I weigh 79 kg". Dates and times of day too.
[[nodiscard]] bool changes_quantity(const FactClause& earlier, const FactClause& later);

/// "The flag is enabled", then "disabled". "We use npm", then "pnpm".
[[nodiscard]] bool changes_choice(const FactClause& earlier, const FactClause& later);

/// A well-known piece of software: to move to one is not to move house.
[[nodiscard]] bool is_product(Terms terms);

/// "I eat meat", then "I don't eat meat", or the other way round.
[[nodiscard]] bool negates(const FactClause& earlier, const FactClause& later);

/// "I drive a Civic", then "I sold the Civic".
[[nodiscard]] bool states_end(const FactClause& earlier, const FactClause& later);

/// What holds after an event: "The rent went up to 900" leaves "The rent is 900".
[[nodiscard]] std::vector<FactClause> results_of(const FactClause& event);

}  // namespace keepstone
