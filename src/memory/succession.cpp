#include "memory/succession.h"

#include <algorithm>
#include <set>

namespace keepstone {
namespace {

/// When a successor took over. Its own date is in its body, so once that is erased the time it
/// was recorded has to do.
Result<Time> start_of(Store& store, Position successor, const Envelope& envelope) {
  return TRY(store.db.integer("SELECT occurred_at FROM items WHERE position = ?", {successor}))
      .value_or(envelope.recorded_at);
}

Result<void> set_status(Store& store, Position position, Status status, std::optional<Time> until) {
  return store.db.run(
      "UPDATE items SET status = ?1, valid_to = ?2 WHERE position = ?3"
      " AND (status != ?1 OR valid_to IS NOT ?2)",
      {std::to_underlying(status), until, position});
}

}  // namespace

Result<std::vector<Position>> referrers(Store& store, const Id& target, RefType type) {
  return store.db.integers("SELECT position FROM refs WHERE target = ? AND type = ?",
                           {Blob{bytes_of(target.bytes)}, std::to_underlying(type)});
}

Result<void> settle_succession(Store& store, const Id& member) {
  std::set<Id> seen;
  std::vector<Id> waiting = {member};
  std::vector<Position> standing;
  while (!waiting.empty()) {
    const Id id = waiting.back();
    waiting.pop_back();
    if (!seen.insert(id).second) continue;

    std::optional<Time> until;
    for (const Position successor : TRY(referrers(store, id, RefType::supersedes))) {
      const Envelope envelope = TRY(store.log.read_envelope(successor));
      const Time start = TRY(start_of(store, successor, envelope));
      until = std::min(until.value_or(start), start);
      waiting.push_back(envelope.id);
    }
    const auto position = TRY(store.log.find(id));
    if (!position) continue;
    waiting.append_range(TRY(store.log.read_envelope(*position)).targets(RefType::supersedes));
    if (until) {
      TRY(set_status(store, *position, Status::superseded, until));
    } else if (TRY(store.db.integer("SELECT 1 FROM items WHERE position = ?", {*position}))) {
      standing.push_back(*position);
    }
  }
  for (const Position position : standing) {
    TRY(set_status(store, position, standing.size() > 1 ? Status::contested : Status::current, {}));
  }
  return {};
}

Tag wording_of(const Store& store, const Body& fact) {
  std::string words = collapse_space(fold_case(fact.field(field::kText)));
  while (words.ends_with('.') || words.ends_with('!') || words.ends_with(' ')) words.pop_back();
  std::string key;
  put_string(key, fact.project);
  put_string(key, fact.field(field::kTrigger));
  return store.tag(key + words);
}

}  // namespace keepstone
