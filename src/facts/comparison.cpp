#include "facts/comparison.h"

#include <algorithm>
#include <map>

namespace keepstone {
namespace {

/// From each index.
constexpr std::size_t kMostCandidates = 10;
/// Beyond a few sentences a text is no single fact, and only the same words repeat it.
constexpr std::size_t kLongestCompared = 1000;

struct Candidate {
  Likeness likeness;
  Body body;
  std::optional<float> similarity;
};

class Comparer {
 public:
  Comparer(Mind& mind, Scope scope, std::span<const Body> facts, const Judges& judges, Task& task)
      : mind_(mind), items_(mind.store(), scope), facts_(facts), judges_(judges), task_(task) {}

  Result<std::vector<std::vector<Likeness>>> compare() && {
    TRY(embed());
    std::vector<std::vector<Likeness>> likenesses(facts_.size());
    for (std::size_t i = 0; i < facts_.size(); ++i) {
      TRY(task_.keep_going());
      if (!is_compared(facts_[i])) continue;
      std::vector<Candidate> candidates = TRY(stored_near(i));
      candidates.append_range(new_before(i));
      for (Candidate& candidate : candidates) {
        candidate.likeness.relation = relation(candidate, facts_[i]);
        if (candidate.likeness.relation != Relation::coexists)
          likenesses[i].push_back(candidate.likeness);
      }
    }
    return likenesses;
  }

 private:
  static bool is_compared(const Body& fact) {
    return fact.field(field::kText).size() <= kLongestCompared;
  }

  /// A model that cannot be used leaves the keywords; the write's own embedding reports why.
  Result<void> embed() {
    if (judges_.embedder == nullptr) return {};
    const Result<const Embedder*> embedder = judges_.embedder->load(task_);
    if (!embedder) return task_.keep_going();
    {
      const Transaction snapshot = TRY(mind_.read());
      space_ = TRY(mind_.store().vectors.find_space((*embedder)->fingerprint()));
    }
    if (!space_) return {};
    std::vector<std::string> texts;
    texts.reserve(facts_.size());
    for (const Body& fact : facts_)
      texts.push_back(
          searchable_text(fact, {0, is_compared(fact) ? fact.field(field::kText).size() : 0}));
    vectors_ = (*embedder)->embed_passages(texts, task_).value_or(std::vector<Embedding>());
    // A served model can change under its name.
    if (!vectors_.empty() && vectors_.front().size() != space_->centre.size()) vectors_.clear();
    return task_.keep_going();
  }

  Result<std::vector<Candidate>> stored_near(std::size_t i) {
    Store& store = mind_.store();
    const Body& fact = facts_[i];
    const Transaction snapshot = TRY(mind_.read());
    auto [filters, is_new] = filters_.try_emplace(fact.project);
    // Standing facts are searched apart as well, or a long history would crowd them out.
    for (const bool only_standing : is_new ? std::vector{true, false} : std::vector<bool>()) {
      filters->second.push_back(TRY(items_.passages_of(
          {.kind = Kind::fact, .project = fact.project, .without_superseded = only_standing})));
    }
    const KeywordMatches matches =
        TRY(store.keywords.match(store.analyzer.query_terms(fact.field(field::kText))));
    std::map<PassageNumber, std::optional<float>> near;
    for (const PassageFilter& filter : filters->second) {
      for (const Scored& found : matches.best(kMostCandidates, filter))
        near.try_emplace(found.passage);
      if (vectors_.empty()) continue;
      for (const Scored& found :
           TRY(store.vectors.search(*space_, vectors_[i], kMostCandidates, filter)))
        near[found.passage] = found.score;
    }
    std::vector<Candidate> candidates;
    for (const auto& [passage, similarity] : near) {
      const auto row = TRY(items_.holding(passage, {}));
      auto item = row ? TRY(items_.load_if_whole(*row, task_)) : std::nullopt;
      if (item && item->body.project == fact.project && is_compared(item->body))
        candidates.push_back({{row->position}, std::move(item->body), similarity});
    }
    return candidates;
  }

  [[nodiscard]] std::vector<Candidate> new_before(std::size_t i) const {
    std::vector<Candidate> candidates;
    for (std::size_t before = 0; before < i; ++before) {
      if (facts_[before].project != facts_[i].project || !is_compared(facts_[before])) continue;
      candidates.push_back({{0, before}, facts_[before]});
      if (!vectors_.empty())
        candidates.back().similarity = similarity(*space_, vectors_[before], vectors_[i]);
    }
    return candidates;
  }

  [[nodiscard]] Relation relation(const Candidate& other, const Body& fact) const {
    const bool came_first = fact.occurred_at && other.body.occurred_at > fact.occurred_at;
    return relate(judges_.claim_in(came_first ? fact : other.body),
                  judges_.claim_in(came_first ? other.body : fact), other.similarity);
  }

  Mind& mind_;
  Items items_;
  std::span<const Body> facts_;
  const Judges& judges_;
  Task& task_;
  std::optional<VectorSpace> space_;
  std::vector<Embedding> vectors_;
  std::map<std::string, std::vector<PassageFilter>> filters_;
};

}  // namespace

Claim Judges::claim_in(const Body& fact) const {
  const std::string_view speaker = speaker_of(fact);
  const bool is_owners = speaker.empty() || fold_case(speaker) == fold_case(owner_name);
  return {std::string(fact.field(field::kText)), is_owners ? owner_name : std::string(speaker)};
}

Result<std::vector<std::vector<Likeness>>> compare_facts(Mind& mind, Scope scope,
                                                         std::span<const Body> facts,
                                                         const Judges& judges, Task& task) {
  if (facts.size() == 1) {
    const Transaction snapshot = TRY(mind.read());
    if (TRY(count_items(mind.store())).of_kind[std::to_underlying(Kind::fact)] == 0)
      return std::vector<std::vector<Likeness>>(1);
  }
  return Comparer(mind, scope, facts, judges, task).compare();
}

}  // namespace keepstone
