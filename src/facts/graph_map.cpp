#include "facts/graph_map.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "memory/shared_caches.h"

namespace keepstone {
namespace {

/// An entity with a relation weighs as much as one with this many times its facts.
constexpr std::int64_t kRelationFactor = 4;

/// Entities by their numbers in the census, the lower first.
using NodePair = std::pair<std::size_t, std::size_t>;

struct Stretch {
  NodePair pair;
  MapEdge drawn;
  Time start = 0;
  Time end = 0;
  /// How many of its pair's stretches come before it.
  std::size_t turn = 0;
};

class MapMaker {
 public:
  /// `facts` are oldest first, and must outlive it.
  MapMaker(Census& census, const std::vector<SketchedFact>& facts) : census_(census) {
    for (const SketchedFact& fact : facts) {
      const std::vector<std::size_t>& members = census.count(*fact.sketch);
      since_.resize(census.by_number().size());
      if (!fact.was_ever_true()) continue;
      gatherings_.push_back({&fact, members_.size(), members.size()});
      members_.append_range(members);
      for (const std::size_t member : members)
        since_[member] = since_[member].value_or(fact.sketch->start);
      for (const Edge& edge : fact.sketch->edges) {
        relations_.push_back({&fact, edge.relation, census.number_of(edge.from, fact.sketch->id),
                              census.number_of(edge.to, fact.sketch->id)});
      }
    }
    since_.resize(census.by_number().size());
    // An end may be a concept, which is no entity.
    std::erase_if(relations_, [&](const Claim& claim) {
      return claim.from == claim.to || !since_[claim.from] || !since_[claim.to];
    });
  }

  void choose(std::optional<std::size_t> centre) {
    centre_ = centre;
    const std::vector<std::int64_t> weights = weigh();
    const std::size_t pinned = centre.value_or(Census::kOwner);
    for (std::size_t node = 0; node < weights.size(); ++node) {
      if (weights[node] > 0 && node != pinned) chosen_.push_back(node);
    }
    std::ranges::sort(chosen_, {}, [&](std::size_t node) {
      return std::pair(-weights[node], std::string_view(name_of_node(node)));
    });
    chosen_.resize(
        std::min(chosen_.size(), centre ? GraphMap::kNeighbours : GraphMap::kOverviewNodes));
    if (census_.by_number()[pinned].facts > 0) chosen_.insert(chosen_.begin(), pinned);
    is_chosen_.resize(census_.by_number().size());
    for (const std::size_t node : chosen_) is_chosen_[node] = true;
  }

  /// `otherwise` is the time for a node whose every fact was corrected.
  [[nodiscard]] std::vector<MapNode> nodes(Time otherwise) const {
    std::vector<MapNode> found;
    found.reserve(chosen_.size());
    for (const std::size_t node : chosen_) {
      found.push_back(
          {census_.by_number()[node], since_[node].value_or(otherwise), node == Census::kOwner});
    }
    return found;
  }

  [[nodiscard]] std::vector<MapEdge> edges() const {
    std::vector<Stretch> all = stretches();
    std::ranges::stable_sort(all, std::greater(), &Stretch::end);
    std::map<NodePair, std::size_t> turns;
    for (Stretch& stretch : all) stretch.turn = turns[stretch.pair]++;
    std::ranges::stable_sort(all, {}, &Stretch::turn);
    all.resize(std::min(all.size(), GraphMap::kMostEdges));
    std::ranges::stable_sort(all, {}, &Stretch::start);
    return all | std::views::transform(&Stretch::drawn) | std::ranges::to<std::vector>();
  }

  [[nodiscard]] std::vector<MapLink> links() const {
    std::vector<std::pair<NodePair, MapLink>> all(std::from_range, shared_facts());
    std::ranges::stable_sort(
        all, {}, [](const auto& link) { return std::pair(-link.second.facts, link.second.since); });
    std::vector<MapLink> kept;
    std::map<std::size_t, std::size_t> stronger;
    for (auto& [pair, link] : all) {
      const std::size_t rank = std::min(stronger[pair.first]++, stronger[pair.second]++);
      if (rank < GraphMap::kLinksPerNode || pair.first == centre_ || pair.second == centre_)
        kept.push_back(std::move(link));
    }
    return kept;
  }

 private:
  struct Gathering {
    const SketchedFact* fact;
    std::size_t first_member;
    std::size_t members;
  };
  struct Claim {
    const SketchedFact* fact;
    std::string_view relation;
    std::size_t from;
    std::size_t to;
  };

  [[nodiscard]] const std::string& name_of_node(std::size_t node) const {
    return census_.by_number()[node].name;
  }

  [[nodiscard]] std::span<const std::size_t> members_of(const Gathering& gathering) const {
    return std::span(members_).subspan(gathering.first_member, gathering.members);
  }

  /// With a centre, only the facts and relations that it is in count.
  [[nodiscard]] std::vector<std::int64_t> weigh() const {
    std::vector<std::int64_t> weights(since_.size());
    for (const Gathering& gathering : gatherings_) {
      if (centre_ && !std::ranges::contains(members_of(gathering), *centre_)) continue;
      for (const std::size_t member : members_of(gathering)) ++weights[member];
    }
    std::vector<bool> is_related(weights.size());
    for (const Claim& claim : relations_) {
      if (!centre_ || claim.from == centre_ || claim.to == centre_)
        is_related[claim.from] = is_related[claim.to] = true;
    }
    for (std::size_t node = 0; node < weights.size(); ++node) {
      if (!centre_ && weights[node] > 0) weights[node] = census_.by_number()[node].facts;
      if (is_related[node])
        weights[node] = std::max<std::int64_t>(weights[node], 1) * kRelationFactor;
    }
    return weights;
  }

  [[nodiscard]] std::vector<Stretch> stretches() const {
    std::vector<Stretch> all;
    std::map<std::tuple<std::size_t, std::string_view, std::size_t>, std::size_t> latest;
    for (const auto& [fact, relation, from, to] : relations_) {
      if (!is_chosen_[from] || !is_chosen_[to]) continue;
      const Time start = fact->sketch->start;
      const Time end = fact->row.valid_to.value_or(INT64_MAX);
      const auto [place, is_new] = latest.try_emplace({from, relation, to});
      if (is_new || start > all[place->second].end) {
        place->second = all.size();
        const Edge edge{name_of_node(from), std::string(relation), name_of_node(to)};
        all.push_back({std::minmax(from, to), {edge, fact->row, fact->row}, start, end});
      } else if (Stretch& stretch = all[place->second]; end >= stretch.end) {
        stretch.end = end;
        stretch.drawn.closing = fact->row;
      }
    }
    return all;
  }

  [[nodiscard]] std::map<NodePair, MapLink> shared_facts() const {
    std::map<NodePair, MapLink> shared;
    for (const Gathering& gathering : gatherings_) {
      for (const std::size_t from : members_of(gathering)) {
        if (!is_chosen_[from]) continue;
        for (const std::size_t to : members_of(gathering)) {
          if (from >= to || !is_chosen_[to]) continue;
          const auto [link, is_new] = shared.try_emplace({from, to});
          if (is_new)
            link->second = {name_of_node(from), name_of_node(to), 0, gathering.fact->sketch->start};
          ++link->second.facts;
        }
      }
    }
    return shared;
  }

  const Census& census_;
  /// The facts that were ever true, and the entities in them.
  std::vector<Gathering> gatherings_;
  std::vector<std::size_t> members_;
  std::vector<Claim> relations_;
  /// By entity. Absent if no such fact names it.
  std::vector<std::optional<Time>> since_;
  std::optional<std::size_t> centre_;
  std::vector<std::size_t> chosen_;
  std::vector<bool> is_chosen_;
};

}  // namespace

Result<GraphMap> map_of(Mind& mind, Scope scope, const std::optional<std::string>& centre,
                        std::string_view owner_name, Task& task) {
  Store& store = mind.store();
  const Entities entities = TRY(Entities::load(store, scope));
  const std::vector<SketchedFact> facts = TRY(mind.caches().sketches.all(store, scope, task));
  Census census(store, entities);
  census.include_owner(owner_name.empty() ? kOwnerNode : owner_name);
  MapMaker maker(census, facts);
  GraphMap map;
  std::optional<std::size_t> middle;
  if (centre) {
    const bool is_owner = name_tag(store, *centre) == name_tag(store, kOwnerNode);
    middle = is_owner ? Census::kOwner : census.number_of(*centre);
    if (centre->empty() || census.by_number()[*middle].facts == 0) return no_such_entity();
    map.aliases_of_centre = aliases_of(store, entities, census.by_number()[*middle].name);
  }
  maker.choose(middle);
  map.nodes = maker.nodes(facts.empty() ? 0 : facts.front().sketch->start);
  map.edges = maker.edges();
  map.links = maker.links();
  map.total =
      std::ranges::count_if(census.by_number(), [](const Node& node) { return node.facts > 0; });
  return map;
}

}  // namespace keepstone
