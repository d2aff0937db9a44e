#include "recall/triggers.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>

namespace keepstone {
namespace {

constexpr std::size_t kMostConsidered = 24;
/// A stored vector is of the trigger and the steps together, and cannot tell which of them a prompt
/// is near. So the triggers of the nearest few are embedded alone, unless even they are far.
constexpr std::size_t kMostEmbedded = 3;
constexpr float kLeastWorthEmbedding = 0.12F;
constexpr std::size_t kLongestEmbedded = 140;

/// Chosen on the odd cases of tests/recall/triggers.tsv.
constexpr float kTriggerWeight = 0.5F;
constexpr float kWordsWeight = 0.1F;
constexpr float kBar = 0.21F;
/// A prompt that calls for one procedure is somewhat like its neighbours too.
constexpr float kWidestTriggerGap = 0.08F;

/// Without vectors, this share of a trigger's words is enough.
constexpr float kMostWords = 0.66F;
/// A prompt of several words, nearly all of them in a procedure, asks about its steps.
constexpr std::size_t kSeveralWords = 3;
constexpr float kNearlyAll = 0.9F;

/// A server is asked about the same few triggers at every prompt, and each takes some 5 ms. It
/// keeps their vectors, in memory only and without their words.
Result<Embedding> vector_of(std::string_view trigger, const Embedder& embedder,
                            const Store& store) {
  constexpr std::size_t kMostKept = 1024;
  static std::mutex guard;
  static std::map<Tag, Embedding> kept;
  const Tag key = store.tag(fmt("{} {}", embedder.fingerprint(), trigger));
  {
    const std::scoped_lock lock(guard);
    if (const auto found = kept.find(key); found != kept.end()) return found->second;
  }
  Embedding vector = TRY(embedder.embed_query(abridged(trigger, kLongestEmbedded)));
  const std::scoped_lock lock(guard);
  if (kept.size() == kMostKept) kept.clear();
  kept[key] = vector;
  return vector;
}

/// How near the prompt is to a procedure that it does not call for. Any request is somewhat like
/// any other, and some much more so. `hits` has the nearest first.
float chance_among_triggers(const std::vector<Hit>& hits) {
  constexpr std::size_t kEnoughToTell = 6;
  constexpr float kUsual = 0.09F;
  constexpr float kLowest = 0.06F;
  constexpr float kHighest = 0.2F;
  if (hits.size() < kEnoughToTell) return kUsual;
  return std::clamp(hits[hits.size() / 2].closeness.similarity.value_or(kUsual), kLowest, kHighest);
}

class Matcher {
 public:
  Matcher(Store& store, const Inquiry& inquiry, std::optional<VectorSpace> space, Task& task)
      : store_(store), inquiry_(inquiry), space_(std::move(space)), task_(task) {
    for (const Token& token : store.analyzer.tokens(inquiry.query.text))
      said_.push_back(token.term);
    said_.append_range(inquiry.query.terms);
    std::ranges::sort(said_);
  }

  /// At least `kBar` if the prompt calls for it. It is to be asked about the nearest first.
  float strength_of(const Hit& hit, float chance) {
    const std::string_view trigger = hit.item.body.field(field::kTrigger);
    const float words = share_said(trigger);
    if (words == 1) return 1;
    if (inquiry_.query.is_small_talk) return 0;
    const bool asks_about_steps =
        inquiry_.query.terms.size() >= kSeveralWords && hit.closeness.coverage >= kNearlyAll;
    const std::optional<float> whole = hit.closeness.similarity;
    const float least = asks_about_steps || (!whole && words >= kMostWords) ? kBar : 0;
    // Only a trigger that this model has been given before is given to it, as it may be remote.
    if (!whole || !space_ || *whole < kLeastWorthEmbedding || embedded_ == kMostEmbedded)
      return least;
    ++embedded_;
    // "Cut my hair" is like "cut a release" by its verb alone, so then the object has to decide.
    const std::size_t space = trigger.find(' ');
    const bool shares_only_verb =
        space != std::string_view::npos && words > 0 && share_said(trigger.substr(space)) == 0;
    const auto vector = vector_of(shares_only_verb ? trigger.substr(space + 1) : trigger,
                                  *inquiry_.meaning->embedder, store_);
    if (!vector || vector->size() != space_->centre.size()) {
      task_.notice(
          "Procedures were matched by their triggers' words only, as the embedding model failed. "
          "Run `keepstone status`.");
      space_.reset();
      return least;
    }
    const float alone = similarity(*space_, inquiry_.meaning->vector, *vector);
    if (shares_only_verb) return std::max(least, alone - chance);
    return std::max(least,
                    std::lerp(*whole, alone, kTriggerWeight) + (kWordsWeight * words) - chance);
  }

 private:
  float share_said(std::string_view trigger) {
    const std::vector<Tag> terms = store_.analyzer.query_terms(trigger);
    const auto said = std::ranges::count_if(
        terms, [&](Tag term) { return std::ranges::binary_search(said_, term); });
    return terms.empty() ? 0 : static_cast<float>(said) / static_cast<float>(terms.size());
  }

  Store& store_;
  const Inquiry& inquiry_;
  std::optional<VectorSpace> space_;
  Task& task_;
  std::vector<Tag> said_;
  std::size_t embedded_ = 0;
};

}  // namespace

bool has_trigger(const Item& item) {
  return item.row.kind == Kind::procedure && !item.body.field(field::kTrigger).empty();
}

Result<std::vector<Item>> triggered_procedures(Mind& mind, Scope scope, const Inquiry& inquiry,
                                               Wish wish, Task& task) {
  wish.filter.kind = Kind::procedure;
  wish.count = kMostConsidered;
  wish.bar = Bar::none;
  wish.reranker = nullptr;
  wish.walks_the_graph = false;
  Answer answer = TRY(recall(mind, scope, inquiry, wish, task));
  std::erase_if(answer.hits, [](const Hit& hit) { return !has_trigger(hit.item); });
  std::optional<VectorSpace> space;
  if (inquiry.meaning && inquiry.meaning->embedder != nullptr && answer.mode == Mode::hybrid) {
    const Transaction snapshot = TRY(mind.read());
    space = TRY(mind.store().vectors.find_space(inquiry.meaning->fingerprint));
  }
  std::ranges::stable_sort(answer.hits, std::greater(),
                           [](const Hit& hit) { return hit.closeness.similarity; });
  Matcher matcher(mind.store(), inquiry, std::move(space), task);
  const float chance = chance_among_triggers(answer.hits);
  float bar = kBar;
  for (Hit& hit : answer.hits) {
    hit.score = matcher.strength_of(hit, chance);
    bar = std::max(bar, hit.score - kWidestTriggerGap);
  }
  std::erase_if(answer.hits, [&](const Hit& hit) { return hit.score < bar; });
  std::ranges::stable_sort(answer.hits, std::greater(), [](const Hit& hit) {
    return std::pair(hit.signals[Signal::project], hit.score);
  });
  std::vector<Item> procedures;
  procedures.reserve(answer.hits.size());
  for (Hit& hit : answer.hits) procedures.push_back(std::move(hit.item));
  return procedures;
}

}  // namespace keepstone
