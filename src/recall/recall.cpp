#include "recall/recall.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "recall/aliases.h"
#include "recall/currency.h"
#include "recall/hits.h"
#include "recall/profile.h"
#include "recall/walk.h"

namespace keepstone {
namespace {

/// How many items a profile may reorder, at least, and how many the reranker reads.
constexpr std::size_t kShortlist = 30;
constexpr std::size_t kReranked = 24;
/// A reranker's logits span about this much.
constexpr float kLogitRange = 20;

/// The best `count` items, each by its best passage. Ties go to the earlier.
std::vector<Candidate> shortlist(std::vector<Candidate>& candidates, const Signals& weights,
                                 std::size_t count) {
  std::vector<const Candidate*> order;
  order.reserve(candidates.size());
  for (Candidate& candidate : candidates) {
    candidate.score = candidate.signals.weighed_by(weights);
    order.push_back(&candidate);
  }
  std::ranges::sort(order, {}, [](const Candidate* c) { return std::pair(-c->score, c->passage); });
  std::vector<Candidate> best;
  std::unordered_set<Position> seen;
  for (const Candidate* candidate : order) {
    if (best.size() == count) break;
    if (seen.insert(candidate->card.row.position).second) best.push_back(*candidate);
  }
  return best;
}

class Recaller {
 public:
  Recaller(Mind& mind, Scope scope, const Inquiry& inquiry, const Wish& wish, Task& task)
      : mind_(mind), scope_(scope), inquiry_(inquiry), wish_(wish), task_(task) {}

  Result<Answer> run() && {
    {
      const Transaction snapshot = TRY(mind_.read());
      counts_ = TRY(count_items(store_));
      keywords_ = TRY(store_.keywords.match(inquiry_.query.terms));
      TRY(search());
      if (wish_.walks_the_graph && has(Kind::fact)) TRY(search_other_names());
    }
    if (wish_.reranker != nullptr && !list_.hits.empty()) {
      if (const auto done = rerank(); !done) {
        TRY(task_.keep_going());
        task_.notice(fmt("The results are not reranked. {}", done.error().message));
      }
    }
    if (has(Kind::fact) && wish_.filter.without_superseded) {
      const Transaction snapshot = TRY(mind_.read());
      const bool was_empty = list_.hits.empty();
      TRY(add_successors(store_, scope_, keywords_, list_, task_));
      if (was_empty && !list_.hits.empty())
        answer_ = {.mode = answer_.mode, .relevance = Relevance::weak};
    }
    trim();
    if (!list_.hits.empty() && (has(Kind::fact) || has(Kind::page) || has(Kind::document))) {
      const Transaction snapshot = TRY(mind_.read());
      if (wish_.walks_the_graph) {
        TRY(walk_the_graph({store_, scope_, inquiry_.query, keywords_, meaning()}, wish_.count,
                           list_));
      }
      if (has(Kind::fact)) TRY(bring_up_to_date(store_, scope_, wish_, list_, task_));
      trim();
    }
    answer_.hits = std::move(list_.hits);
    return std::move(answer_);
  }

 private:
  struct Ranking {
    std::vector<Candidate> best;
    Relevance relevance = Relevance::none;
    bool found_any = false;
  };

  [[nodiscard]] bool has(Kind kind) const { return counts_.of_kind[std::to_underlying(kind)] > 0; }
  [[nodiscard]] const Meaning* meaning() const {
    return inquiry_.meaning && !has_damaged_vectors_ ? &*inquiry_.meaning : nullptr;
  }
  void trim() { list_.hits.resize(std::min(list_.hits.size(), wish_.count)); }

  Result<std::vector<Candidate>> candidates(const Query& query, const KeywordMatches& keywords) {
    const auto find = [&](const Meaning* by) {
      return find_candidates(store_, scope_, wish_.filter, query, keywords, by, wish_.count);
    };
    auto found = find(meaning());
    if (found || meaning() == nullptr || found.error().code != Errc::corrupt) return found;
    // If it was not the vectors, this fails too.
    std::vector<Candidate> by_keyword = TRY(find(nullptr));
    notice_keywords_only(task_, found.error().message);
    answer_.mode = Mode::keyword;
    has_damaged_vectors_ = true;
    return by_keyword;
  }

  Result<Ranking> rank(const Query& query, const KeywordMatches& keywords) {
    std::vector<Candidate> all = TRY(candidates(query, keywords));
    Ranking ranking{.found_any = !all.empty()};
    std::optional<std::int64_t> searched_by_meaning;
    if (answer_.mode == Mode::hybrid) {
      const std::optional<Kind> kind = wish_.filter.kind;
      searched_by_meaning = kind ? counts_.of_kind[std::to_underlying(*kind)] : counts_.passages;
    }
    ranking.relevance = drop_noise(all, query, wish_.bar, searched_by_meaning);
    const std::optional<Tag> project = store_.tag_if_any(wish_.preferred_project);
    for (Candidate& candidate : all)
      weigh_nature(candidate.card, query.now, project, candidate.signals);
    // Facts that turn out to share a place with their source must not leave the list short.
    const auto facts =
        std::ranges::count(all, Kind::fact, [](const Candidate& c) { return c.card.row.kind; });
    std::vector<Candidate> best = shortlist(
        all, weights_, std::max(kShortlist, wish_.count) + static_cast<std::size_t>(facts));
    for (Candidate& candidate : best)
      TRY(weigh_standing(store_, scope_, candidate.card, candidate.signals));
    ranking.best = shortlist(best, weights_, best.size());
    return ranking;
  }

  Result<void> search() {
    const Ranking ranking = TRY(rank(inquiry_.query, keywords_));
    answer_.relevance = ranking.relevance;
    answer_.found_only_noise = ranking.found_any && ranking.best.empty();
    const std::size_t wanted = std::max(wish_.count, wish_.reranker == nullptr ? 0 : kReranked);
    for (const Candidate& candidate : ranking.best) {
      if (list_.hits.size() == wanted) break;
      if (auto hit = TRY(list_.load(candidate))) TRY(list_.add(std::move(*hit)));
    }
    return {};
  }

  /// Asks again with each other name of an entity in the query, and keeps the facts filed under it.
  Result<void> search_other_names() {
    if (wish_.filter.kind.value_or(Kind::fact) != Kind::fact) return {};
    for (const Rewording& other : TRY(rewordings_of(store_, scope_, inquiry_.query))) {
      const Ranking ranking = TRY(rank(other.query, TRY(store_.keywords.match(other.query.terms))));
      for (const Candidate& candidate : ranking.best | std::views::take(wish_.count)) {
        if (!other.facts.contains(candidate.card.row.position)) continue;
        auto hit = TRY(list_.load(candidate));
        if (!hit) continue;
        hit->remarks.via = {Via::Step::alias, other.name};
        TRY(list_.add(std::move(*hit)));
        answer_.relevance = std::max(answer_.relevance, ranking.relevance);
        answer_.found_only_noise = false;
      }
    }
    return {};
  }

  Result<void> rerank() {
    std::vector<std::string> passages;
    for (const Hit& hit : list_.hits | std::views::take(kReranked))
      passages.push_back(searchable_text(hit.item.body, hit.passage));
    const Reranker* model = TRY(wish_.reranker->load(task_));
    const std::vector<float> logits = TRY(
        model->score(inquiry_.query.text, passages, task_).transform_error([&](const Error& cause) {
          return wish_.reranker->unusable(cause);
        }));
    const float least = std::ranges::min(logits);
    for (auto [hit, logit] : std::views::zip(list_.hits, logits)) {
      hit.signals[Signal::reranker] = (logit - least) / kLogitRange;
      hit.score = hit.signals.weighed_by(weights_);
    }
    std::ranges::stable_sort(list_.hits, std::greater(), &Hit::score);
    return {};
  }

  Mind& mind_;
  Scope scope_;
  const Inquiry& inquiry_;
  const Wish& wish_;
  Task& task_;
  Store& store_ = mind_.store();
  Signals weights_ = weights_of(wish_.profile);
  Counts counts_;
  KeywordMatches keywords_{std::vector<TermMatches>()};
  bool has_damaged_vectors_ = false;
  HitList list_{store_, scope_, wish_.filter, inquiry_.query, task_};
  Answer answer_{.mode = inquiry_.mode};
};

}  // namespace

void Answer::merge(Answer other, std::size_t count) {
  const bool by_meaning = std::max(mode, other.mode) == Mode::hybrid;
  const auto closeness = [&](const Hit& hit) {
    return hit.closeness.coverage + (by_meaning ? 2 * hit.closeness.similarity.value_or(0) : 0);
  };
  std::vector<Hit> both;
  auto ours = hits.begin();
  auto theirs = other.hits.begin();
  while (both.size() < count && (ours != hits.end() || theirs != other.hits.end())) {
    const bool is_theirs =
        ours == hits.end() || (theirs != other.hits.end() && closeness(*theirs) > closeness(*ours));
    both.push_back(std::move(*(is_theirs ? theirs : ours)++));
  }
  hits = std::move(both);
  mode = std::max(mode, other.mode);
  relevance = std::max(relevance, other.relevance);
  found_only_noise = hits.empty() && (found_only_noise || other.found_only_noise);
}

Result<Answer> recall(Mind& mind, Scope scope, const Inquiry& inquiry, const Wish& wish,
                      Task& task) {
  return Recaller(mind, scope, inquiry, wish, task).run();
}

}  // namespace keepstone
