#include "facts/relation.h"

#include <algorithm>

#include "facts/changes.h"
#include "facts/repeats.h"
#include "gate/words.h"

namespace keepstone {
namespace {

constexpr float kNearlyTheSame = 0.95F;
/// In bytes. A longer text says too many things to be replaced by one, or to be read by rules.
constexpr std::size_t kLongestRead = 600;

bool replaces(const FactClause& earlier, const FactClause& later) {
  return changes_attribute(earlier, later) || changes_trait(earlier, later) ||
         changes_quantity(earlier, later) || changes_choice(earlier, later) ||
         negates(earlier, later) || states_end(earlier, later);
}

/// Each clause must be replaced, or a true one would be retired with the others.
bool updates(std::span<const FactClause> earlier, std::vector<FactClause> later) {
  std::erase_if(later,
                [](const FactClause& clause) { return clause.is_unsure || clause.verb.empty(); });
  // "I quit, but started again."
  if (later.size() > 1 && later.back().predicate().size() <= 1 && !later.back().is_negated &&
      (is_among(later.back().verb, "start relaps resum return") ||
       mentions(later.back().object, "back")))
    return false;
  for (std::size_t i = 0, stated = later.size(); i < stated; ++i) {
    for (FactClause& result : results_of(later[i])) later.push_back(std::move(result));
  }
  return !earlier.empty() && std::ranges::all_of(earlier, [&](const FactClause& old) {
    const auto repeats = [&](const FactClause& clause) {
      return clause.verb == old.verb && clause.is_negated == old.is_negated && clause.holds_now() &&
             is_same_subject(clause.subject, old.subject) &&
             covers(clause.predicate(), old.predicate()) && !replaces(old, clause);
    };
    return !old.is_unsure && !old.verb.empty() &&
           std::ranges::any_of(later,
                               [&](const FactClause& clause) { return replaces(old, clause); }) &&
           std::ranges::none_of(later, repeats);
  });
}

}  // namespace

Relation relate(const Claim& earlier, const Claim& later, std::optional<float> similarity) {
  const std::string_view owner =
      earlier.speaker == later.speaker ? later.speaker : std::string_view();
  const Phrase old = terms_of(earlier, owner);
  const Phrase now = terms_of(later, owner);
  if (old.empty() || now.empty())
    return earlier.text == later.text ? Relation::duplicate : Relation::coexists;
  const bool is_short = std::max(earlier.text.size(), later.text.size()) <= kLongestRead;
  const bool has_same_signs = have_same_signs(earlier.text, later.text);
  if (has_same_signs && is_rewording(old, now)) return Relation::duplicate;
  const bool is_asked = earlier.text.contains('?') || later.text.ends_with('?');
  if (is_short && !is_asked && updates(clauses_of(old), clauses_of(now))) return Relation::updates;
  const bool is_near_match = similarity.value_or(0) > kNearlyTheSame && is_short &&
                             has_same_signs && may_be_english(later.text) &&
                             agree_in_particulars(old, now);
  return is_near_match ? Relation::duplicate : Relation::coexists;
}

}  // namespace keepstone
