#include "memory/sieve.h"

namespace keepstone {

Sieve::Sieve(const Store& store, Scope scope, Filter filter)
    : scope_(scope),
      filter_(std::move(filter)),
      project_(store.tag_if_any(filter_.project)),
      source_(store.tag_if_any(filter_.source)),
      unwanted_source_(store.tag_if_any(filter_.without_source)),
      import_run_(store.tag_if_any(filter_.import_run)),
      conversation_(store.tag_if_any(filter_.conversation)) {}

bool Sieve::admits(const Card& card) const {
  const auto matches = [](const auto& wanted, auto value) { return !wanted || *wanted == value; };
  const ItemRow& row = card.row;
  if (row.status == Status::superseded &&
      (filter_.without_superseded || (filter_.without_old_versions && row.kind != Kind::fact))) {
    return false;
  }
  if ((filter_.since || filter_.until) &&
      (!card.occurred_at || *card.occurred_at < filter_.since.value_or(INT64_MIN) ||
       *card.occurred_at > filter_.until.value_or(INT64_MAX))) {
    return false;
  }
  if (const auto& then = filter_.as_of;
      then && (card.sort_time > *then || (row.valid_to && *row.valid_to <= *then))) {
    return false;
  }
  return shows(card) && (row.is_flagged || !filter_.only_flagged) &&
         matches(filter_.kind, row.kind) && matches(project_, card.project) &&
         matches(source_, card.source) && unwanted_source_ != card.source &&
         matches(import_run_, card.import_run) && matches(conversation_, card.conversation);
}

}  // namespace keepstone
