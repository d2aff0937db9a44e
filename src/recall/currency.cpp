#include "recall/currency.h"

#include <algorithm>
#include <set>

#include "memory/succession.h"

namespace keepstone {
namespace {

/// A history is followed no further than this many facts.
constexpr std::size_t kLongestHistory = 256;
/// Enough to settle an order, and no more.
constexpr float kJustAhead = 0.01F;

void add_once(std::vector<Item>& items, Item item) {
  if (!std::ranges::contains(items, item.id(), &Item::id)) items.push_back(std::move(item));
}

class Historian {
 public:
  Historian(Store& store, Scope scope, std::optional<Time> as_of, Task& task)
      : store_(store), items_(store, scope), as_of_(as_of), task_(task) {}

  Result<void> remark_on(const Item& item, Remarks& remarks) {
    if (is_knowledge(item.row.kind)) return find_rivals(item, remarks);
    std::vector<ItemRow> rows;
    for (const Position position :
         TRY(knowledge_referring(store_, item.id(), RefType::derived_from))) {
      if (const auto row = TRY(items_.at(position))) rows.push_back(*row);
    }
    if (std::ranges::all_of(rows, [](const ItemRow& row) { return row.status == Status::current; }))
      return {};
    std::vector<Item> facts = TRY(items_.load_all(rows, task_));
    std::erase_if(facts, [&](const Item& fact) { return source_of(fact) != item.id(); });
    std::set<Tag> seen_to;
    for (const Item& fact : facts) {
      if (has_ended(fact.row)) continue;
      seen_to.insert(wording_of(store_, fact.body));
      TRY(find_rivals(fact, remarks));
    }
    for (Item& fact : facts) {
      if (seen_to.insert(wording_of(store_, fact.body)).second)
        TRY(find_replacements(std::move(fact), remarks));
    }
    return {};
  }

  /// A fact that was only repeated, confirmed, compacted or restored has not changed.
  Result<void> find_replacements(Item fact, Remarks& remarks) {
    std::set<Tag> same_words = {wording_of(store_, fact.body)};
    std::vector<Item> standing;
    // Each with whether it was reached through repeats and confirmations alone.
    std::vector<std::pair<Position, bool>> history = {{fact.row.position, true}};
    const auto follow = [&](Position next, bool is_repeat) {
      if (!std::ranges::contains(history, next, &std::pair<Position, bool>::first))
        history.emplace_back(next, is_repeat);
    };
    for (std::size_t i = 0; i < std::min(history.size(), kLongestHistory); ++i) {
      auto [position, says_the_same] = history[i];
      if (auto version = TRY(load(position))) {
        const Tag words = wording_of(store_, version->body);
        says_the_same = says_the_same || same_words.contains(words);
        if (says_the_same) same_words.insert(words);
        if (!has_ended(version->row)) {
          if (says_the_same) return find_rivals(*version, remarks);
          standing.push_back(std::move(*version));
          continue;
        }
      }
      const Envelope envelope = TRY(store_.log.read_envelope(position));
      const std::vector<Position> successors = TRY(successors_of(store_, envelope));
      for (const Position next : successors) follow(next, false);
      const std::vector<Id> twins = envelope.targets(RefType::restates);
      for (const Id& twin : twins) {
        if (const auto next = TRY(store_.log.find(twin))) follow(*next, says_the_same);
      }
      // A twin that this scope may not see, and that nothing has replaced.
      if (says_the_same && successors.empty() && twins.empty()) return {};
    }
    remarks.outdated.push_back(std::move(fact));
    for (Item& current : standing) add_once(remarks.replaced_by, std::move(current));
    return {};
  }

 private:
  [[nodiscard]] bool has_ended(const ItemRow& row) const {
    return row.status == Status::superseded && (!as_of_ || row.valid_to <= as_of_);
  }

  Result<std::optional<Item>> load(Position position) {
    const auto row = TRY(items_.at(position));
    return row ? items_.load_if_whole(*row, task_) : std::nullopt;
  }

  Result<void> find_rivals(const Item& fact, Remarks& remarks) {
    if (fact.row.status != Status::contested) return {};
    const std::vector<Position> named = TRY(joined_by(store_, fact.envelope, RefType::contests));
    const std::size_t before = remarks.rivals.size();
    TRY(take_contested(named, fact, remarks));
    if (remarks.rivals.size() > before) return {};
    // Two histories that forked from one fact, or a rival that has a newer version.
    std::vector<Position> family = {fact.row.position};
    family.append_range(named);
    for (std::size_t i = 0; i < std::min(family.size(), kLongestHistory); ++i) {
      const Envelope envelope = TRY(store_.log.read_envelope(family[i]));
      for (const Position next : TRY(joined_by(store_, envelope, RefType::supersedes))) {
        if (!std::ranges::contains(family, next)) family.push_back(next);
      }
    }
    return take_contested(family, fact, remarks);
  }

  Result<void> take_contested(const std::vector<Position>& positions, const Item& fact,
                              Remarks& remarks) {
    for (const Position position : positions) {
      auto rival = TRY(load(position));
      if (rival && rival->row.status == Status::contested && rival->id() != fact.id() &&
          (!as_of_ || rival->body.occurred_at.value_or(rival->envelope.recorded_at) <= *as_of_))
        add_once(remarks.rivals, std::move(*rival));
    }
    return {};
  }

  Store& store_;
  Items items_;
  std::optional<Time> as_of_;
  Task& task_;
};

/// "I live in Lisbon. My cat is ill." is not outdated for somebody who asks about the cat.
bool matched_by_what_changed(const Hit& hit) {
  const auto is_outdated = [&](ByteRange match) {
    return std::ranges::any_of(hit.remarks.outdated, [&](const Item& fact) {
      const ByteRange cited = cited_in(hit.item, fact);
      return match.begin < cited.end && cited.begin < match.end;
    });
  };
  if (hit.matches.empty()) return hit.remarks.stands_for.empty() && is_outdated(hit.passage);
  return std::ranges::any_of(hit.matches, is_outdated);
}

}  // namespace

Result<void> remark_on(const Item& item, Store& store, Scope scope, std::optional<Time> as_of,
                       Remarks& remarks, Task& task) {
  return Historian(store, scope, as_of, task).remark_on(item, remarks);
}

Result<void> add_successors(Store& store, Scope scope, const KeywordMatches& keywords,
                            HitList& list, Task& task) {
  constexpr std::size_t kMostLookedAt = 4;
  constexpr float kLeastShareOfQuery = 0.6F;
  const Items items(store, scope);
  std::optional<float> best;
  for (const Scored& match : keywords.best(kMostLookedAt, PassageFilter::all())) {
    const auto row = TRY(items.holding(match.passage, {}));
    if (!row) continue;
    if (match.score < std::max(best.value_or(0), kLeastShareOfQuery * keywords.rarity())) break;
    best = match.score;
    const auto old = row->kind == Kind::fact && row->status == Status::superseded
                         ? TRY(items.load_if_whole(*row, task))
                         : std::nullopt;
    if (!old) continue;
    Remarks remarks;
    TRY(Historian(store, scope, std::nullopt, task).find_replacements(*old, remarks));
    for (const Item& fact : remarks.replaced_by) {
      const Hit* listed = list.find(fact);
      if (listed != nullptr && listed == &list.hits.front()) continue;
      auto current = listed != nullptr ? *listed : TRY(list.load(fact.row.first_passage));
      if (!current) continue;
      lift(*current, list.hits.empty() ? 0 : list.hits.front().score + kJustAhead);
      if (!list.hits.empty()) current->closeness = list.hits.front().closeness;
      TRY(list.add(std::move(*current)));
    }
  }
  return {};
}

Result<void> bring_up_to_date(Store& store, Scope scope, const Wish& wish, HitList& list,
                              Task& task) {
  Historian historian(store, scope, wish.filter.as_of, task);
  const auto remark_on_all = [&]() -> Result<void> {
    for (Hit& hit : list.hits) {
      if (hit.remarks.outdated.empty() && hit.remarks.rivals.empty())
        TRY(historian.remark_on(hit.item, hit.remarks));
    }
    return {};
  };
  TRY(remark_on_all());
  std::vector<Hit> overtaking;
  for (const Hit& old : list.hits) {
    if (!matched_by_what_changed(old)) continue;
    for (const Item& fact : old.remarks.replaced_by) {
      const Hit* listed = list.find(fact);
      if (listed == &old || (listed != nullptr && listed->score > old.score)) continue;
      auto current = listed != nullptr ? *listed : TRY(list.load(fact.row.first_passage));
      if (!current) continue;
      lift(*current, old.score + kJustAhead);
      // Minds are merged by closeness.
      current->closeness = old.closeness;
      overtaking.push_back(std::move(*current));
    }
  }
  for (Hit& hit : overtaking) TRY(list.add(std::move(hit)));
  return overtaking.empty() ? Result<void>() : remark_on_all();
}

}  // namespace keepstone
