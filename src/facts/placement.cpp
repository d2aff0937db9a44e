#include "facts/placement.h"

#include <algorithm>

#include "memory/succession.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostTwins = 8;

enum class Order : std::uint8_t { before, after, unclear };

int authority_of(const Body& fact) {
  if (fact.interpretation == Interpretation::user_confirmed) return 3;
  if (is_distilled(fact)) return 2;
  if (fact.interpretation == Interpretation::inferred) return 0;
  return fact.agent_id.empty() ? 2 : 1;
}

/// As a fact that was corrected. A repeat ends early too, but was true.
bool was_never_true(const Item& fact) {
  return fact.row.valid_to && fact.body.occurred_at >= fact.row.valid_to &&
         !std::ranges::contains(fact.envelope.refs, RefType::restates, &Ref::type);
}

class Placer {
 public:
  Placer(Store& store, const Draft& fact, bool is_said_now)
      : store_(store), fact_(fact), is_said_now_(is_said_now) {}

  Result<Placement> place(std::vector<Item> twins, const std::vector<Item>& conflicts) && {
    const Item* next = nullptr;
    std::vector<const Item*> replaced;
    for (const Item& other : conflicts) {
      const Order order = TRY(order_of(other));
      const bool stands = other.row.status != Status::superseded;
      // An agent cannot win by dating its word late.
      if (order == Order::after &&
          (other.body.agent_id.empty() || may_override(other.body, fact_.body))) {
        if (next == nullptr || other.body.occurred_at < next->body.occurred_at) next = &other;
      } else if (order == Order::before && may_override(fact_.body, other.body)) {
        if (stands || was_true_then(other)) replaced.push_back(&other);
      } else if (stands) {
        placement_.refs.push_back({RefType::contests, other.id()});
      }
    }
    if (next != nullptr) placement_.refs.push_back({RefType::precedes, next->id()});
    keep_those_that_cover(twins, conflicts);
    std::ranges::stable_partition(
        twins, [](const Item& twin) { return twin.row.status != Status::superseded; });
    if (twins.size() > kMostTwins) twins.resize(kMostTwins);
    // Two standing successors would contest each other, and a repeat must not leave nothing
    // standing.
    const bool will_stand = next == nullptr && twins.empty();
    for (const Item* old : replaced) {
      if (old->row.status == Status::superseded ? will_stand : !twins.empty()) continue;
      placement_.refs.push_back({RefType::supersedes, old->id()});
      placement_.privacy = std::min(placement_.privacy, old->body.privacy);
    }
    placement_.twins = std::move(twins);
    return std::move(placement_);
  }

 private:
  [[nodiscard]] bool was_true_then(const Item& other) const {
    return fact_.body.occurred_at && other.row.valid_to > fact_.body.occurred_at;
  }

  /// Whether the twin speaks for the new fact's time: nothing to the contrary came between them.
  [[nodiscard]] bool covers(const Item& twin, const std::vector<Item>& conflicts) const {
    if (twin.row.status == Status::superseded && !was_true_then(twin)) return false;
    if (!twin.body.occurred_at || !fact_.body.occurred_at) return true;
    const auto [first, last] = std::minmax(*twin.body.occurred_at, *fact_.body.occurred_at);
    return std::ranges::none_of(conflicts, [&](const Item& other) {
      return other.body.occurred_at > first && other.body.occurred_at < last;
    });
  }

  /// With their own repeats, so that only one of all those stands if the first is erased.
  void keep_those_that_cover(std::vector<Item>& twins, const std::vector<Item>& conflicts) const {
    std::vector<Ref> covering;
    for (const Item& twin : twins) {
      if (covers(twin, conflicts)) covering.push_back({RefType::restates, twin.id()});
    }
    std::erase_if(twins, [&](const Item& twin) {
      return !std::ranges::contains(covering, twin.id(), &Ref::target) &&
             std::ranges::find_first_of(twin.envelope.refs, covering) == twin.envelope.refs.end();
    });
  }

  /// A source's conversation, and its place in it.
  Result<std::optional<std::pair<Tag, std::int64_t>>> place_of_source(
      const std::vector<Ref>& refs) {
    const auto source = std::ranges::find(refs, RefType::derived_from, &Ref::type);
    if (source == refs.end()) return std::nullopt;
    Rows row =
        TRY(store_.db.query("SELECT coalesce(conversation, position), i.clock FROM envelopes JOIN "
                            "items i USING (position) WHERE id = ?",
                            {source->target.text()}));
    if (!TRY(row.next())) return std::nullopt;
    return std::pair(row.integer(0), row.integer(1));
  }

  /// Of `other`, seen from the new fact.
  Result<Order> order_of(const Item& other) {
    const std::optional<Time> mine = fact_.body.occurred_at;
    const std::optional<Time> theirs = other.body.occurred_at;
    if (mine && theirs && mine != theirs) return theirs < mine ? Order::before : Order::after;
    if (is_said_now_) return Order::before;
    const auto here = TRY(place_of_source(fact_.refs));
    const auto there = TRY(place_of_source(other.envelope.refs));
    if (!here || !there || here->first != there->first) return Order::unclear;
    return there->second <= here->second ? Order::before : Order::after;
  }

  Store& store_;
  const Draft& fact_;
  bool is_said_now_;
  Placement placement_;
};

}  // namespace

std::vector<Ref> Placement::as_refs() const {
  std::vector<Ref> all = refs;
  // A repeat does not stand, so it contests nothing.
  if (!twins.empty())
    std::erase_if(all, [](const Ref& ref) { return ref.type == RefType::contests; });
  for (const Item& twin : twins) all.push_back({RefType::restates, twin.id()});
  return all;
}

bool may_override(const Body& fact, const Body& old) {
  return authority_of(fact) >= authority_of(old);
}

Result<Placement> place_fact(Store& store, Scope scope, const Draft& fact,
                             std::span<const Likeness> likenesses, bool is_said_now, Task& task) {
  const Items items(store, scope);
  std::vector<Item> twins =
      TRY(items.load_all(TRY(items.worded(wording_of(store, fact.body))), task));
  std::vector<Item> conflicts;
  for (const Likeness& likeness : likenesses) {
    const auto row = TRY(items.at(likeness.position));
    auto other = row ? TRY(items.load_if_whole(*row, task)) : std::nullopt;
    if (!other || was_never_true(*other) || importance_of(other->body) == Importance::deprecated ||
        std::ranges::contains(twins, other->id(), &Item::id))
      continue;
    (likeness.relation == Relation::duplicate ? twins : conflicts).push_back(std::move(*other));
  }
  // A stricter twin would hide the new fact from those who may read it.
  std::erase_if(twins, [&](const Item& twin) {
    return twin.envelope.type != fact.type || twin.body.privacy != fact.body.privacy;
  });
  return Placer(store, fact, is_said_now).place(std::move(twins), conflicts);
}

}  // namespace keepstone
