#include "memory/succession.h"

#include <algorithm>
#include <set>

namespace keepstone {
namespace {

/// A ref to any copy of an item is a ref to all.
constexpr std::string_view kPointsAtAnyCopy =
    "target IN (SELECT ?1 UNION ALL SELECT b.id FROM copies a JOIN copies b USING (shown)"
    " WHERE a.id = ?1)";

using End = std::optional<Time>;

void bring_forward(End& end, Time time) { end = std::min(end.value_or(time), time); }

Result<std::vector<Position>> targets_of(Store& store, const Envelope& envelope, RefType type) {
  std::vector<Position> found;
  for (const Id& target : envelope.targets(type)) {
    if (const auto position = TRY(store.log.find(target))) found.push_back(*position);
  }
  return found;
}

Result<bool> is_item(Store& store, Position position) {
  return TRY(store.db.integer("SELECT 1 FROM items WHERE position = ?", {position})).has_value();
}

/// When a fact took over. Its own date is in its body, so once that is erased the time it was
/// recorded has to do.
Result<Time> start_of(Store& store, Position fact) {
  if (const auto start =
          TRY(store.db.integer("SELECT occurred_at FROM items WHERE position = ?", {fact})))
    return *start;
  return TRY(store.log.read_envelope(fact)).recorded_at;
}

struct Replacement {
  Time start = 0;
  /// It was learned late, and known to have been replaced in turn.
  bool is_interlude = false;
};

/// What ended a fact's words. A successor that derives from it only confirmed or compacted them.
Result<std::vector<Replacement>> replacements_of(Store& store, Position fact) {
  std::vector<Replacement> replacements;
  std::set<Position> seen = {fact};
  for (std::vector<Position> waiting = {fact}; !waiting.empty();) {
    const Envelope envelope = TRY(store.log.read_envelope(waiting.back()));
    waiting.pop_back();
    for (const Position successor : TRY(successors_of(store, envelope))) {
      const std::vector<Ref> refs = TRY(store.log.read_envelope(successor)).refs;
      if (!std::ranges::contains(refs, Ref{RefType::derived_from, envelope.id})) {
        replacements.push_back({TRY(start_of(store, successor)),
                                std::ranges::contains(refs, RefType::precedes, &Ref::type)});
      } else if (seen.insert(successor).second) {
        waiting.push_back(successor);
      }
    }
  }
  return replacements;
}

/// A twin stands for its repeat, unless it is erased or stricter, or an interlude has come between
/// them.
Result<End> end_as_repeat(Store& store, Position repeat, const std::vector<Position>& twins) {
  const Time start = TRY(start_of(store, repeat));
  std::vector<Replacement> replacements;
  for (const Position twin : twins) replacements.append_range(TRY(replacements_of(store, twin)));
  Time since = INT64_MIN;
  for (const Replacement& each : replacements) {
    if (each.is_interlude && each.start < start) since = std::max(since, each.start);
  }
  End end;
  for (const Position twin : twins) {
    const Time its_start = TRY(start_of(store, twin));
    if (its_start >= since &&
        TRY(store.db.integer("SELECT 1 FROM items a, items b WHERE a.position = ? AND b.position = "
                             "? AND a.privacy >= b.privacy",
                             {twin, repeat})))
      bring_forward(end, its_start);
  }
  for (const Replacement& each : replacements) {
    if (each.start > start || (!end && since == INT64_MIN)) bring_forward(end, each.start);
  }
  return end;
}

Result<End> end_of(Store& store, Position position, const Envelope& fact) {
  const std::vector<Position> twins = TRY(targets_of(store, fact, RefType::restates));
  End end = twins.empty() ? End() : TRY(end_as_repeat(store, position, twins));
  for (const Position successor : TRY(successors_of(store, fact)))
    bring_forward(end, TRY(start_of(store, successor)));
  return end;
}

Result<bool> has_standing_rival(Store& store, const Envelope& fact) {
  for (const Position rival : TRY(joined_by(store, fact, RefType::contests))) {
    if (TRY(is_item(store, rival)) &&
        !TRY(end_of(store, rival, TRY(store.log.read_envelope(rival)))))
      return true;
  }
  return false;
}

Result<void> set_status(Store& store, Position position, Status status, End until) {
  return store.db.run(
      "UPDATE items SET status = ?1, valid_to = ?2 WHERE position = ?3"
      " AND (status != ?1 OR valid_to IS NOT ?2)",
      {std::to_underlying(status), until, position});
}

/// Settles the facts that `supersedes` refs join to `member`, unless they are `settled` already.
/// Gives the others whose status depends on theirs.
Result<std::vector<Position>> settle_group(Store& store, Position member,
                                           std::set<Position>& settled) {
  std::vector<Position> affected;
  std::vector<std::pair<Position, bool>> standing;
  for (std::vector<Position> waiting = {member}; !waiting.empty();) {
    const Position position = waiting.back();
    waiting.pop_back();
    if (!settled.insert(position).second) continue;
    const Envelope fact = TRY(store.log.read_envelope(position));
    waiting.append_range(TRY(joined_by(store, fact, RefType::supersedes)));
    affected.append_range(TRY(joined_by(store, fact, RefType::contests)));
    for (const RefType type : {RefType::restates, RefType::precedes})
      affected.append_range(TRY(referrers(store, fact.id, type)));
    if (!TRY(is_item(store, position))) continue;
    if (const End until = TRY(end_of(store, position, fact))) {
      TRY(set_status(store, position, Status::superseded, until));
    } else {
      standing.emplace_back(position, TRY(has_standing_rival(store, fact)));
    }
  }
  for (const auto& [position, has_rival] : standing)
    TRY(set_status(store, position,
                   has_rival || standing.size() > 1 ? Status::contested : Status::current, {}));
  return affected;
}

}  // namespace

Result<std::vector<Position>> referrers(Store& store, const Id& target, RefType type) {
  static const std::string sql =
      fmt("SELECT position FROM refs WHERE {} AND type = ?2", kPointsAtAnyCopy);
  return store.db.integers(sql, {Blob{bytes_of(target.bytes)}, std::to_underlying(type)});
}

Result<std::vector<Position>> dependants_of(Store& store, const Id& source) {
  std::vector<Position> dependants = TRY(referrers(store, source, RefType::derived_from));
  dependants.append_range(TRY(referrers(store, source, kAsideSourceRef)));
  return dependants;
}

Result<std::vector<Position>> knowledge_referring(Store& store, const Id& target, RefType type) {
  static_assert(is_knowledge(Kind::fact) && !is_knowledge(Kind::document));
  static const std::string sql =
      fmt("SELECT position FROM refs CROSS JOIN items USING (position)"
          " WHERE {} AND type = ?2 AND kind >= ?3",
          kPointsAtAnyCopy);
  return store.db.integers(sql, {Blob{bytes_of(target.bytes)}, std::to_underlying(type),
                                 std::to_underlying(Kind::fact)});
}

Result<std::vector<Position>> joined_by(Store& store, const Envelope& envelope, RefType type) {
  std::vector<Position> joined = TRY(targets_of(store, envelope, type));
  joined.append_range(TRY(referrers(store, envelope.id, type)));
  return joined;
}

Result<std::vector<Position>> successors_of(Store& store, const Envelope& fact) {
  std::vector<Position> later = TRY(referrers(store, fact.id, RefType::supersedes));
  later.append_range(TRY(targets_of(store, fact, RefType::precedes)));
  return later;
}

Result<std::vector<Position>> predecessors_of(Store& store, const Envelope& fact) {
  std::vector<Position> earlier = TRY(targets_of(store, fact, RefType::supersedes));
  earlier.append_range(TRY(referrers(store, fact.id, RefType::precedes)));
  return earlier;
}

Result<bool> has_changed(Store& store, const Event& fact) {
  for (const Position twin : TRY(targets_of(store, fact.envelope, RefType::restates))) {
    if (!TRY(replacements_of(store, twin)).empty()) return true;
  }
  return !TRY(replacements_of(store, fact.position)).empty();
}

Result<void> settle_succession(Store& store, const Id& member) {
  std::set<Position> settled;
  std::vector<Position> waiting;
  if (const auto position = TRY(store.log.find(member))) waiting.push_back(*position);
  while (!waiting.empty()) {
    const Position position = waiting.back();
    waiting.pop_back();
    waiting.append_range(TRY(settle_group(store, position, settled)));
  }
  return {};
}

char frame_of(const Envelope& fact) {
  const auto has = [&](RefType type) { return std::ranges::contains(fact.refs, type, &Ref::type); };
  if (has(RefType::compacts)) return 'I';
  if (has(RefType::supersedes)) return 'P';
  return has(RefType::links) ? 'B' : 'I';
}

Tag wording_of(const Store& store, const Body& fact) {
  std::string words = collapse_space(straighten_punctuation(fold_case(fact.field(field::kText))));
  while (words.ends_with('.') || words.ends_with('!') || words.ends_with(' ')) words.pop_back();
  std::string key;
  put_string(key, fact.project);
  put_string(key, speaker_of(fact));
  put_string(key, fact.field(field::kTrigger));
  return store.tag(key + words);
}

}  // namespace keepstone
