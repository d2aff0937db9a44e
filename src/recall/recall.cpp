#include "recall/recall.h"

#include <algorithm>
#include <functional>
#include <unordered_set>

#include "memory/location.h"
#include "recall/fusion.h"

namespace keepstone {
namespace {

/// How many passages each index is first asked for, at least.
constexpr std::size_t kDepth = 100;
/// A longer query is embedded by its start. Its keywords all count.
constexpr std::size_t kLongestEmbeddedQuery = 4000;

using Search = std::function<Result<std::vector<Scored>>(std::size_t, const PassageFilter&)>;

/// Turns an index's best passages into a ranking of the items that pass the filter.
class Ranker {
 public:
  Ranker(const Items& items, const Question& question) : items_(items), question_(question) {}

  /// Most filters pass most items, so the index is first searched without one. Only when too few
  /// survive is the filter's list of passages read, and the search repeated within it.
  Result<std::vector<Candidate>> rank(const Search& search) {
    std::size_t depth = std::max(kDepth, 3 * question_.count);
    const std::size_t enough = depth / 3;
    for (;;) {
      const std::vector<Scored> passages = TRY(search(depth, admitted_));
      std::vector<Candidate> ranking;
      std::unordered_set<Position> seen;
      bool was_filtered = false;
      for (const Scored& passage : passages) {
        const auto row = TRY(items_.holding(passage.passage, question_.filter));
        was_filtered = was_filtered || !row;
        if (row && seen.insert(row->position).second) ranking.push_back({*row, passage.passage});
      }
      if (ranking.size() >= enough || passages.size() < depth) return ranking;
      if (was_filtered && admitted_.admits_all()) {
        admitted_ = TRY(items_.passages_of(question_.filter));
      } else {
        depth *= 4;
      }
    }
  }

 private:
  const Items& items_;
  const Question& question_;
  PassageFilter admitted_ = PassageFilter::all();
};

struct Meaning {
  std::string fingerprint;
  Embedding vector;
};

/// Nothing when there is nothing to search by meaning, or no model to do it with. The model runs
/// outside any transaction, and is not loaded for a mind that has no vectors.
Result<std::optional<Meaning>> meaning_of(Mind& mind, std::string_view query, EmbeddingModel& model,
                                          Mode& mode, Task& task) {
  bool has_vectors = false;
  {
    const Transaction snapshot = TRY(mind.read());
    has_vectors = !TRY(mind.store().vectors.is_empty());
  }
  std::optional<Meaning> meaning;
  if (has_vectors) {
    const auto embedded = model.load(task).and_then([&](const Embedder* embedder) {
      const auto start = query.substr(0, character_start(query, kLongestEmbeddedQuery));
      return embedder->embed_query(start)
          .transform(
              [&](Embedding vector) { meaning = {embedder->fingerprint(), std::move(vector)}; })
          .transform_error([&](const Error& cause) { return model.unusable(cause); });
    });
    TRY(task.keep_going());
    if (!embedded) {
      notice_keywords_only(task, embedded.error().message);
      return std::nullopt;
    }
  }
  const Transaction snapshot = TRY(mind.read());
  mode = TRY(assess_mode(mind.store(), model, task));
  return meaning;
}

Result<std::vector<Candidate>> rank_by_meaning(Store& store, const Meaning& meaning,
                                               Ranker& ranker) {
  const auto space = TRY(store.vectors.find_space(meaning.fingerprint));
  if (!space) return std::vector<Candidate>();
  return ranker.rank([&](std::size_t depth, const PassageFilter& admitted) {
    return store.vectors.search(*space, meaning.vector, depth, admitted);
  });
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

Result<void> check(const Question& question) {
  if (trim(question.query).empty()) {
    return fail(Errc::invalid_input, "The query is empty. To browse, use `keepstone list`.");
  }
  if (question.query.size() > kLongestQuery) {
    return fail(Errc::invalid_input, "A query may be up to {}. Ask with fewer words.",
                format_size(kLongestQuery));
  }
  return {};
}

}  // namespace

Result<Answer> recall(Mind& mind, Scope scope, const Question& question, EmbeddingModel* model,
                      Task& task) {
  TRY(check(question));
  Store& store = mind.store();
  Answer answer{.mode = Mode::keyword};
  std::optional<Meaning> meaning;
  if (model != nullptr) meaning = TRY(meaning_of(mind, question.query, *model, answer.mode, task));
  const std::vector<Tag> terms = store.analyzer.query_terms(question.query);

  const Transaction snapshot = TRY(mind.read());
  const Items items(store, scope);
  Ranker ranker(items, question);
  std::vector<std::vector<Candidate>> rankings;
  rankings.push_back(TRY(ranker.rank([&](std::size_t depth, const PassageFilter& admitted) {
    return store.keywords.search(terms, depth, admitted);
  })));
  if (meaning) {
    auto by_meaning = rank_by_meaning(store, *meaning, ranker);
    if (!by_meaning && by_meaning.error().code == Errc::corrupt) {
      notice_keywords_only(task, by_meaning.error().message);
      answer.mode = Mode::keyword;
    } else {
      rankings.push_back(TRY(std::move(by_meaning)));
    }
  }

  for (const Candidate& candidate : fuse(rankings)) {
    if (answer.hits.size() == question.count) break;
    auto item = TRY(items.load_if_whole(candidate.row, task));
    if (!item) continue;
    const std::vector<ByteRange> passages = passages_in(candidate.row.kind, item->text());
    const auto index = static_cast<std::size_t>(candidate.passage - candidate.row.first_passage);
    const ByteRange passage = passages[std::min(index, passages.size() - 1)];
    std::vector<ByteRange> matches = matches_in(store.analyzer, item->text(), passage, terms);
    answer.hits.push_back({std::move(*item), candidate.score, passage, std::move(matches)});
  }
  return answer;
}

}  // namespace keepstone
