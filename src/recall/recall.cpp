#include "recall/recall.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

#include "memory/location.h"
#include "recall/profile.h"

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

ByteRange range_of(const Item& item, PassageNumber passage) {
  const std::vector<ByteRange> passages = passages_in(item.row.kind, item.text());
  const auto index = static_cast<std::size_t>(passage - item.row.first_passage);
  return passages[std::min(index, passages.size() - 1)];
}

/// Where the query's terms stand in a passage. Ranges that touch or overlap are joined.
std::vector<ByteRange> matches_in(Analyzer& analyzer, std::string_view text, ByteRange passage,
                                  const std::vector<Tag>& sorted_terms) {
  std::vector<ByteRange> found;
  for (const Token& token : analyzer.tokens(passage.of(text))) {
    if (std::ranges::binary_search(sorted_terms, token.term)) {
      found.push_back({passage.begin + token.range.begin, passage.begin + token.range.end});
    }
  }
  std::ranges::sort(found);
  std::vector<ByteRange> joined;
  for (const ByteRange& range : found) {
    if (joined.empty() || range.begin > joined.back().end) joined.push_back(range);
    joined.back().end = std::max(joined.back().end, range.end);
  }
  return joined;
}

class Recaller {
 public:
  Recaller(Mind& mind, Scope scope, const Inquiry& inquiry, const Wish& wish, Task& task)
      : mind_(mind), scope_(scope), inquiry_(inquiry), wish_(wish), task_(task) {}

  Result<Answer> run() && {
    {
      const Transaction snapshot = TRY(mind_.read());
      TRY(load(TRY(rank())));
    }
    if (!to_reread_.empty()) {
      if (const auto done = rerank(); !done) {
        TRY(task_.keep_going());
        task_.notice(fmt("The results are not reranked. {}", done.error().message));
      }
    }
    answer_.hits.resize(std::min(answer_.hits.size(), wish_.count));
    return std::move(answer_);
  }

 private:
  Result<std::vector<Candidate>> candidates() {
    const auto find = [&](const Meaning* meaning) {
      return find_candidates(store_, scope_, wish_.filter, inquiry_.query, meaning, wish_.count);
    };
    if (!inquiry_.meaning) return find(nullptr);
    auto found = find(&*inquiry_.meaning);
    if (found || found.error().code != Errc::corrupt) return found;
    // If it was not the vectors, this fails too.
    std::vector<Candidate> by_keyword = TRY(find(nullptr));
    notice_keywords_only(task_, found.error().message);
    answer_.mode = Mode::keyword;
    return by_keyword;
  }

  Result<std::vector<Candidate>> rank() {
    std::vector<Candidate> all = TRY(candidates());
    const bool found_any = !all.empty();
    std::optional<std::int64_t> searched_by_meaning;
    if (answer_.mode == Mode::hybrid) {
      const Counts counts = TRY(count_items(store_));
      const std::optional<Kind> kind = wish_.filter.kind;
      searched_by_meaning = kind ? counts.of_kind[std::to_underlying(*kind)] : counts.passages;
    }
    answer_.relevance = drop_noise(all, inquiry_.query, wish_.bar, searched_by_meaning);
    answer_.found_only_noise = found_any && all.empty();
    const std::optional<Tag> project = store_.tag_if_any(wish_.preferred_project);
    for (Candidate& candidate : all)
      weigh_nature(candidate.card, inquiry_.query.now, project, candidate.signals);
    std::vector<Candidate> best = shortlist(all, weights_, std::max(kShortlist, wish_.count));
    for (Candidate& candidate : best)
      TRY(weigh_standing(store_, scope_, candidate.card, candidate.signals));
    return shortlist(best, weights_, best.size());
  }

  Result<void> load(const std::vector<Candidate>& ranked) {
    const std::size_t to_rerank = wish_.reranker == nullptr ? 0 : kReranked;
    for (const Candidate& candidate : ranked) {
      if (answer_.hits.size() == std::max(wish_.count, to_rerank)) break;
      auto item = TRY(items_.load_if_whole(candidate.card.row, task_));
      if (!item) continue;
      const ByteRange passage = range_of(*item, candidate.passage);
      if (to_reread_.size() < to_rerank) to_reread_.push_back(searchable_text(item->body, passage));
      auto matches = matches_in(store_.analyzer, item->text(), passage, inquiry_.query.terms);
      answer_.hits.push_back({std::move(*item), candidate.score, candidate.signals,
                              candidate.closeness, passage, std::move(matches)});
    }
    return {};
  }

  Result<void> rerank() {
    const Reranker* model = TRY(wish_.reranker->load(task_));
    const std::vector<float> logits = TRY(
        model->score(inquiry_.query.text, to_reread_, task_)
            .transform_error([&](const Error& cause) { return wish_.reranker->unusable(cause); }));
    const float least = std::ranges::min(logits);
    for (auto [hit, logit] : std::views::zip(answer_.hits, logits)) {
      hit.signals[Signal::reranker] = (logit - least) / kLogitRange;
      hit.score = hit.signals.weighed_by(weights_);
    }
    std::ranges::stable_sort(answer_.hits, std::greater(), &Hit::score);
    return {};
  }

  Mind& mind_;
  Scope scope_;
  const Inquiry& inquiry_;
  const Wish& wish_;
  Task& task_;
  Store& store_ = mind_.store();
  Items items_{store_, scope_};
  Signals weights_ = weights_of(wish_.profile);
  Answer answer_{.mode = inquiry_.mode};
  /// What the reranker is to read, for each of the first hits.
  std::vector<std::string> to_reread_;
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
