#include "recall/walk.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "memory/annotation.h"
#include "memory/entities.h"

namespace keepstone {
namespace {

/// The best hits are the first few that score nearly as much as the first.
constexpr std::size_t kMostLeaders = 3;
constexpr float kLeadersWithin = 1;
constexpr std::size_t kMostNamesOfAHit = 40;
/// A name with more facts than this says little about any one of them.
constexpr std::int64_t kHub = 40;
constexpr std::int64_t kMostPagesOfAName = 4;
constexpr std::size_t kMostReached = 8;

/// An item scores this much under the hit that led to it: from the first if it fits the query
/// fully, to the second if not at all.
constexpr float kLeastCost = 0.5F;
constexpr float kMostCost = 5;

/// How a passage was reached.
struct Step {
  const Hit* from = nullptr;
  Via via;
  /// Whether the name stands in a sentence that matched.
  bool is_beside_a_match = false;
  PassageNumber passage = 0;
  Closeness closeness;
  float score = 0;
};

bool holds(const TermMatches& term, PassageNumber passage) {
  return std::ranges::binary_search(term.passages, passage, {}, &Scored::passage);
}

bool holds(const TermMatches& term, const ItemRow& row) {
  const auto next =
      std::ranges::lower_bound(term.passages, row.first_passage, {}, &Scored::passage);
  return next != term.passages.end() && next->passage < row.first_passage + row.passages;
}

bool is_beside_a_match(const Hit& hit, std::string_view name) {
  constexpr std::string_view kStops = ".!?\n";
  const std::string_view text = hit.item.text();
  const std::size_t at = text.find(name, hit.passage.begin);
  if (at >= hit.passage.end) return false;
  const std::size_t begin = text.find_last_of(kStops, at) + 1;
  const std::size_t end = text.find_first_of(kStops, at + name.size());
  return std::ranges::any_of(hit.matches, [&](ByteRange match) {
    return match.begin >= begin && match.end <= end &&
           (match.end <= at || match.begin >= at + name.size());
  });
}

class Walker {
 public:
  Walker(const Search& search, HitList& list) : search_(search), list_(list) {}

  Result<void> walk(std::size_t count) {
    const float least = list_.hits.front().score - kLeadersWithin;
    float ceiling = 0;
    for (const Hit& hit : list_.hits | std::views::take(std::min(kMostLeaders, count - 1))) {
      if (hit.score < least) break;
      TRY(lead_on(hit));
      ceiling = hit.score;
    }
    if (steps_.empty()) return {};
    TRY(weigh_meaning());
    for (Step& step : steps_) {
      const float fit = std::tanh(std::max(TRY(fit_of(step)), 0.F));
      step.score = step.from->score - std::lerp(kMostCost, kLeastCost, fit);
    }
    std::ranges::stable_sort(steps_, std::greater(), &Step::score);
    for (Step& step : steps_) step.score = std::min(step.score, ceiling);
    for (Hit& hit : TRY(load_best(std::clamp<std::size_t>(count / 3, 1, kMostReached))))
      TRY(list_.add(std::move(hit)));
    return {};
  }

 private:
  Result<void> lead_on(const Hit& hit) {
    if (hit.item.row.kind == Kind::fact) TRY(follow_mentions(hit, hit.item));
    for (const Item& fact : hit.remarks.stands_for) TRY(follow_mentions(hit, fact));
    // Those in the passage that matched go first, as a page may have hundreds.
    std::vector<std::string_view> links;
    for (const auto link : std::views::split(hit.item.body.field(field::kLinks), '\n'))
      links.emplace_back(link);
    std::ranges::stable_partition(links, [&](std::string_view link) {
      return hit.passage.of(hit.item.text()).contains(link);
    });
    for (const std::string_view link : links | std::views::take(kMostNamesOfAHit)) {
      std::string_view file = link.substr(link.rfind('/') + 1);
      if (file.ends_with(".md")) file.remove_suffix(3);
      const Step step = step_from(hit, Via::Step::link, link);
      TRY(reach_pages(step, link));
      if (file != link) TRY(reach_pages(step, file));
      TRY(reach_facts(step, file));
    }
    return {};
  }

  [[nodiscard]] static Step step_from(const Hit& hit, Via::Step how, std::string_view name) {
    return {&hit, {how, std::string(name), hit.item.id()}, is_beside_a_match(hit, name)};
  }

  Result<void> follow_mentions(const Hit& hit, const Item& fact) {
    for (const Mention& mention : annotation_of(fact.body).mentions) {
      // Whatever bears a name that the query gives has had its chance.
      const std::vector<Tag> terms = store_.analyzer.query_terms(mention.name);
      if (std::ranges::includes(search_.query.terms, terms)) continue;
      const Step step = step_from(hit, Via::Step::entity, mention.name);
      const std::string chief = TRY(entities())->resolve(mention.name, fact.id());
      TRY(reach_facts(step, chief));
      TRY(reach_pages(step, chief));
    }
    return {};
  }

  Result<const Entities*> entities() {
    if (!entities_) entities_ = TRY(Entities::load(store_, search_.scope));
    return &*entities_;
  }

  Result<void> reach_facts(const Step& step, std::string_view entity) {
    const Entities& known = *TRY(entities());
    const Tag chief = name_tag(store_, known.resolve(entity));
    std::vector<ItemRow> facts;
    for (const std::string& name : known.names_of(entity)) {
      const Tag tag = name_tag(store_, name);
      const std::vector<ItemRow> rows =
          TRY(bearing(store_, search_.scope, tag, Naming::mention, kHub + 1));
      if (std::ssize(facts) + std::ssize(rows) > kHub ||
          !TRY(bearing(store_, search_.scope, tag, Naming::speaker, 1)).empty())
        return {};
      for (const ItemRow& row : rows) {
        if (!known.is_ruled_on(name) ||
            name_tag(store_, known.resolve(name, TRY(store_.log.read_envelope(row.position)).id)) ==
                chief)
          facts.push_back(row);
      }
    }
    return reach(step, facts);
  }

  Result<void> reach_pages(const Step& step, std::string_view title) {
    return reach(step, TRY(bearing(store_, search_.scope, name_tag(store_, title), Naming::title,
                                   kMostPagesOfAName)));
  }

  Result<void> reach(Step step, const std::vector<ItemRow>& rows) {
    constexpr std::int64_t kMostPassages = 32;
    for (const ItemRow& row : rows) {
      const auto is_it = [&](const Item& item) { return item.row.position == row.position; };
      if (is_it(step.from->item) || std::ranges::any_of(step.from->remarks.stands_for, is_it) ||
          !TRY(list_.admits(row)))
        continue;
      for (std::int64_t i = 0; i < std::min(row.passages, kMostPassages); ++i) {
        step.passage = row.first_passage + i;
        steps_.push_back(step);
      }
    }
    return {};
  }

  Result<void> weigh_meaning() {
    if (search_.meaning == nullptr) return {};
    const auto space = TRY(store_.vectors.find_space(search_.meaning->fingerprint));
    if (!space) return {};
    PassageFilter reached = PassageFilter::none();
    for (const Step& step : steps_) reached.admit(step.passage, 1);
    const std::vector<Scored> nearest =
        TRY(store_.vectors.search(*space, search_.meaning->vector, steps_.size(), reached));
    for (Step& step : steps_) {
      const auto found = std::ranges::find(nearest, step.passage, &Scored::passage);
      if (found != nearest.end()) step.closeness.similarity = found->score;
    }
    return {};
  }

  /// How well a passage answers what the hit before it left open.
  Result<float> fit_of(Step& step) {
    constexpr float kForACue = 0.15F;
    constexpr float kForOpenWords = 1.5F;
    float open = search_.keywords.rarity();
    float answered = 0;
    for (const TermMatches& term : search_.keywords.terms()) {
      const bool is_here = holds(term, step.passage);
      if (is_here) step.closeness.coverage += term.rarity / search_.keywords.rarity();
      if (holds(term, step.from->item.row)) {
        open -= term.rarity;
      } else if (is_here) {
        answered += term.rarity;
      }
    }
    step.closeness.coverage_around = step.closeness.coverage;
    const bool is_open = open > search_.keywords.rarity() / 100;
    const Query& query = search_.query;
    const Card* card = TRY(store_.cards.find(step.passage));
    const bool is_the_kind_wanted =
        card != nullptr && ((query.wants_name && card->traits.names > 0) ||
                            (query.wants_time && card->traits.has(Cue::time)) ||
                            (query.wants_amount && card->traits.has(Cue::number)));
    const auto cues =
        std::ranges::count(std::array{is_open, step.is_beside_a_match, is_the_kind_wanted}, true);
    return step.closeness.similarity.value_or(0) + (is_open ? kForOpenWords * answered / open : 0) +
           (kForACue * static_cast<float>(cues));
  }

  Result<std::vector<Hit>> load_best(std::size_t most) {
    std::vector<Hit> best;
    std::vector<Position> tried;
    for (const Step& step : steps_) {
      if (tried.size() == most) break;
      auto hit = TRY(list_.load(step.passage));
      if (!hit || std::ranges::contains(tried, hit->item.row.position)) continue;
      const Hit* listed = list_.find(hit->item);
      if (listed == step.from || importance_of(hit->item.body) == Importance::deprecated) continue;
      tried.push_back(hit->item.row.position);
      if (listed != nullptr && listed->score >= step.score) continue;
      hit->closeness = step.closeness;
      hit->remarks.via = step.via;
      lift(*hit, step.score);
      best.push_back(std::move(*hit));
    }
    return best;
  }

  const Search& search_;
  HitList& list_;
  Store& store_ = search_.store;
  std::optional<Entities> entities_;
  std::vector<Step> steps_;
};

}  // namespace

Result<void> walk_the_graph(const Search& search, std::size_t count, HitList& list) {
  if (list.hits.empty() || count < 2) return {};
  return Walker(search, list).walk(count);
}

}  // namespace keepstone
