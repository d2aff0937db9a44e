#include "recall/material.h"

#include <algorithm>
#include <unordered_set>

#include "memory/succession.h"
#include "recall/currency.h"
#include "recall/triggers.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostOfAKind = 12;
/// Those that match take room from the turns, which say more.
constexpr std::size_t kMostDistilled = 4;
constexpr std::size_t kMostLinked = 24;
constexpr std::int64_t kLongestProfile = 40;
/// A hit that scores this much under the best of its search is some fifty times less likely to be
/// what was wanted, and not worth its tokens.
constexpr float kWidestGap = 4;

/// At the start of a session, when nothing has been asked yet.
constexpr std::int64_t kNewestFacts = 8;
constexpr std::int64_t kNewestTurns = 4;

class Gatherer {
 public:
  Gatherer(Mind& mind, Scope scope, const Reach& reach, Task& task)
      : mind_(mind), scope_(scope), reach_(reach), task_(task) {}

  Result<Material> gather(const Inquiry& inquiry, Wish wish) && {
    material_.project = wish.preferred_project;
    wish.filter.without_superseded = true;
    // What was distilled is searched for apart, so that many messages cannot crowd it out.
    const Counts counts = TRY(count_items(mind_.store()));
    if (counts.of_kind[std::to_underlying(Kind::procedure)] > 0) TRY(add_triggered(inquiry, wish));
    for (const Kind kind : {Kind::procedure, Kind::fact, Kind::page}) {
      if (counts.of_kind[std::to_underlying(kind)] == 0) continue;
      Wish of_kind = wish;
      of_kind.count = kMostOfAKind;
      of_kind.filter.kind = kind;
      TRY(search(inquiry, of_kind));
    }
    TRY(search(inquiry, wish));
    if (taken_.empty() && !reach_.always_with_profile) return std::move(material_);

    const Transaction snapshot = TRY(mind_.read());
    for (int depth = 0; depth < reach_.link_depth; ++depth) TRY(follow_links());
    TRY(add_neighbours());
    TRY(add_profile());
    if (counts.of_kind[std::to_underlying(Kind::fact)] > 0) TRY(add_remarks());
    return std::move(material_);
  }

  Result<Material> gather_newest(const std::string& project) && {
    material_.project = project;
    const Transaction snapshot = TRY(mind_.read());
    TRY(add_profile());
    for (const Item& item : material_.profile) taken_.insert(item.row.position);
    if (!project.empty()) {
      TRY(take_newest({.kind = Kind::fact, .project = project}, kNewestFacts));
      TRY(take_newest({.kind = Kind::message, .project = project}, kNewestTurns));
    }
    TRY(take_newest({.kind = Kind::fact}, kNewestFacts));
    TRY(add_remarks());
    return std::move(material_);
  }

 private:
  [[nodiscard]] bool is_known(const Item& item) const {
    return reach_.is_known && reach_.is_known(item);
  }

  Result<void> add_profile() {
    material_.profile = TRY(
        items_.load_all(TRY(items_.weightiest_facts(material_.project, kLongestProfile)), task_));
    std::erase_if(material_.profile, [&](const Item& item) { return is_known(item); });
    return {};
  }

  Result<void> take_newest(Filter filter, std::int64_t count) {
    filter.without_superseded = true;
    for (Item& item : TRY(items_.load_all(TRY(items_.newest(filter, count)), task_))) {
      const std::size_t length = item.text().size();
      if (item.body.project == filter.project) take(std::move(item), {{0, length}});
    }
    return {};
  }

  Result<void> search(const Inquiry& inquiry, const Wish& wish) {
    Answer answer = TRY(recall(mind_, scope_, inquiry, wish, task_));
    material_.mode = answer.mode;
    for (Hit& hit : answer.hits) {
      if (hit.score < answer.hits.front().score - kWidestGap) break;
      if (has_trigger(hit.item) && wish.bar == Bar::unasked) continue;
      if (is_distilled(hit.item.body) && ++distilled_ > kMostDistilled) continue;
      if (hit.remarks.via && !taken_.contains(hit.item.row.position))
        material_.remarks[hit.item.id()].via = std::move(hit.remarks.via);
      const std::size_t focus = hit.matches.empty() ? hit.passage.begin : hit.matches.front().begin;
      take(std::move(hit.item), {hit.passage, focus});
    }
    return {};
  }

  Result<void> add_triggered(const Inquiry& inquiry, const Wish& wish) {
    for (Item& procedure : TRY(triggered_procedures(mind_, scope_, inquiry, wish, task_)))
      take(std::move(procedure), {});
    return {};
  }

  /// A model is not to be shown an old or a disputed value without the other.
  Result<void> add_remarks() {
    std::vector<Item> corrections;
    const auto look_at = [&](const Item& item) -> Result<void> {
      Remarks& remarks = material_.remarks[item.id()];
      if (!remarks.outdated.empty() || !remarks.rivals.empty()) return {};
      TRY(remark_on(item, mind_.store(), scope_, std::nullopt, remarks, task_));
      corrections.append_range(remarks.replaced_by);
      corrections.append_range(remarks.rivals);
      return {};
    };
    for (const Item& fact : material_.knowledge) TRY(look_at(fact));
    for (const Item& fact : material_.profile) TRY(look_at(fact));
    for (const Episode& episode : material_.episodes) {
      TRY(look_at(episode.item));
      if (episode.before) TRY(look_at(*episode.before));
      if (episode.after) TRY(look_at(*episode.after));
    }
    const std::vector<Item> found = corrections;
    for (const Item& fact : found) {
      TRY(look_at(fact));
      if (fact.row.kind == Kind::fact) take(fact, {});
    }
    std::ranges::stable_partition(material_.knowledge, [&](const Item& fact) {
      return std::ranges::contains(corrections, fact.id(), &Item::id);
    });
    return {};
  }

  void take(Item item, Extract extract) {
    if (item.row.status == Status::superseded ||
        importance_of(item.body) == Importance::deprecated || is_known(item) ||
        !taken_.insert(item.row.position).second)
      return;
    // A distilled fact says what its source does.
    if (!is_distilled(item.body)) frontier_.push_back(item.envelope);
    if (item.row.kind == Kind::page) material_.extracts[item.id()] = extract;
    if (!is_knowledge(item.row.kind)) {
      material_.episodes.push_back({std::move(item), extract});
    } else {
      (item.row.kind == Kind::procedure ? material_.procedures : material_.knowledge)
          .push_back(std::move(item));
    }
  }

  /// What this cites, and the knowledge that cites it.
  Result<std::vector<Position>> linked_with(const Envelope& envelope) {
    Store& store = mind_.store();
    std::vector<Position> linked;
    for (const RefType type : {RefType::derived_from, RefType::also_supported_by, RefType::links}) {
      for (const Id& target : envelope.targets(type)) {
        if (const auto position = TRY(store.log.find(target))) linked.push_back(*position);
      }
      linked.append_range(TRY(knowledge_referring(store, envelope.id, type)));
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
        if (length > 0 && source_of(*item) != envelope.id) take(std::move(*item), {{0, length}});
      }
    }
    return {};
  }

  Result<std::optional<Item>> load(const std::optional<ItemRow>& row) {
    if (!row) return std::nullopt;
    auto item = TRY(items_.load_if_whole(*row, task_));
    if (item && is_known(*item)) item.reset();
    return item;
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
  const Reach& reach_;
  Task& task_;
  Items items_{mind_.store(), scope_};
  Material material_;
  std::unordered_set<Position> taken_;
  std::size_t distilled_ = 0;
  /// Those whose links have not been followed.
  std::vector<Envelope> frontier_;
};

template <class Thing>
void interleave(std::vector<Thing>& into, std::vector<Thing>& other) {
  std::vector<Thing> both;
  for (std::size_t i = 0; i < std::max(into.size(), other.size()); ++i) {
    if (i < into.size()) both.push_back(std::move(into[i]));
    if (i < other.size()) both.push_back(std::move(other[i]));
  }
  into = std::move(both);
}

}  // namespace

void Material::merge(Material other, const std::string& its_mind) {
  for (auto* items : {&other.profile, &other.procedures, &other.knowledge}) {
    for (Item& item : *items) item.mind = its_mind;
  }
  for (Episode& episode : other.episodes) {
    episode.item.mind = its_mind;
    if (episode.before) episode.before->mind = its_mind;
    if (episode.after) episode.after->mind = its_mind;
  }
  mode = std::max(mode, other.mode);
  project = std::move(other.project);
  remarks.merge(other.remarks);
  extracts.merge(other.extracts);
  interleave(profile, other.profile);
  interleave(procedures, other.procedures);
  interleave(knowledge, other.knowledge);
  interleave(episodes, other.episodes);
}

Result<Material> gather_material(Mind& mind, Scope scope, const Inquiry& inquiry, Wish wish,
                                 const Reach& reach, Task& task) {
  return Gatherer(mind, scope, reach, task).gather(inquiry, std::move(wish));
}

Result<Material> gather_newest(Mind& mind, Scope scope, const std::string& project,
                               const Reach& reach, Task& task) {
  return Gatherer(mind, scope, reach, task).gather_newest(project);
}

}  // namespace keepstone
