#include "recall/material.h"

#include <unordered_set>

#include "memory/succession.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostOfAKind = 12;
constexpr std::size_t kMostLinked = 24;
constexpr std::int64_t kLongestProfile = 40;
/// A hit that scores this much under the best of its search is some fifty times less likely to be
/// what was wanted, and not worth its tokens.
constexpr float kWidestGap = 4;

bool is_distilled(Kind kind) {
  return kind == Kind::fact || kind == Kind::procedure || kind == Kind::page;
}

class Gatherer {
 public:
  Gatherer(Mind& mind, Scope scope, Task& task) : mind_(mind), scope_(scope), task_(task) {}

  Result<Material> gather(const Inquiry& inquiry, Wish wish, Reach reach) && {
    material_.project = wish.preferred_project;
    wish.filter.without_superseded = true;
    // What was distilled is searched for apart, so that many messages cannot crowd it out.
    const Counts counts = TRY(count_items(mind_.store()));
    for (const Kind kind : {Kind::procedure, Kind::fact, Kind::page}) {
      if (counts.of_kind[std::to_underlying(kind)] == 0) continue;
      Wish of_kind = wish;
      of_kind.count = kMostOfAKind;
      of_kind.filter.kind = kind;
      TRY(search(inquiry, of_kind));
    }
    TRY(search(inquiry, wish));
    if (taken_.empty() && !reach.always_with_profile) return std::move(material_);

    const Transaction snapshot = TRY(mind_.read());
    for (int depth = 0; depth < reach.link_depth; ++depth) TRY(follow_links());
    TRY(add_neighbours());
    const auto profile = TRY(items_.weightiest_facts(wish.preferred_project, kLongestProfile));
    material_.profile = TRY(items_.load_all(profile, task_));
    return std::move(material_);
  }

 private:
  Result<void> search(const Inquiry& inquiry, const Wish& wish) {
    Answer answer = TRY(recall(mind_, scope_, inquiry, wish, task_));
    material_.mode = answer.mode;
    for (Hit& hit : answer.hits) {
      if (hit.score >= answer.hits.front().score - kWidestGap) {
        const std::size_t focus =
            hit.matches.empty() ? hit.passage.begin : hit.matches.front().begin;
        take(std::move(hit.item), {hit.passage, focus});
      }
    }
    return {};
  }

  void take(Item item, Extract extract) {
    if (item.row.status == Status::superseded ||
        importance_of(item.body) == Importance::deprecated ||
        !taken_.insert(item.row.position).second)
      return;
    frontier_.push_back(item.envelope);
    if (!is_distilled(item.row.kind)) {
      material_.episodes.push_back({std::move(item), extract});
    } else {
      (item.row.kind == Kind::procedure ? material_.procedures : material_.knowledge)
          .push_back(std::move(item));
    }
  }

  /// What this cites, and what cites it.
  Result<std::vector<Position>> linked_with(const Envelope& envelope) {
    Store& store = mind_.store();
    std::vector<Position> linked;
    for (const RefType type : {RefType::derived_from, RefType::also_supported_by, RefType::links}) {
      for (const Id& target : envelope.targets(type)) {
        if (const auto position = TRY(store.log.find(target))) linked.push_back(*position);
      }
      linked.append_range(TRY(referrers(store, envelope.id, type)));
    }
    return linked;
  }

  Result<void> follow_links() {
    const std::size_t most = taken_.size() + kMostLinked;
    for (const Envelope& envelope : std::exchange(frontier_, {})) {
      for (const Position position : TRY(linked_with(envelope))) {
        if (taken_.size() >= most) return {};
        auto item = TRY(load(TRY(items_.at(position))));
        const std::size_t length = item ? item->text().size() : 0;
        if (length > 0) take(std::move(*item), {{0, length}});
      }
    }
    return {};
  }

  Result<std::optional<Item>> load(const std::optional<ItemRow>& row) {
    if (!row) return std::nullopt;
    return items_.load_if_whole(*row, task_);
  }

  Result<void> add_neighbours() {
    const auto only = [](const std::vector<ItemRow>& rows) {
      return rows.empty() ? std::nullopt : std::optional(rows.front());
    };
    for (Episode& episode : material_.episodes) {
      episode.before = TRY(load(only(TRY(items_.before(episode.item, 1)))));
      episode.after = TRY(load(only(TRY(items_.after(episode.item, 1)))));
    }
    return {};
  }

  Mind& mind_;
  Scope scope_;
  Task& task_;
  Items items_{mind_.store(), scope_};
  Material material_;
  std::unordered_set<Position> taken_;
  /// Those whose links have not been followed.
  std::vector<Envelope> frontier_;
};

}  // namespace

Result<Material> gather_material(Mind& mind, Scope scope, const Inquiry& inquiry, Wish wish,
                                 Reach reach, Task& task) {
  return Gatherer(mind, scope, task).gather(inquiry, std::move(wish), reach);
}

}  // namespace keepstone
