#include "consolidate/fact_check.h"

#include "gate/words.h"
#include "memory/succession.h"
#include "recall/recall.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostFacts = 6;
constexpr std::size_t kMostEpisodes = 8;

class Checker {
 public:
  Checker(Mind& mind, Scope scope, const Claim& claim, const Judges& judges, Task& task)
      : mind_(mind), scope_(scope), claim_(claim), judges_(judges), task_(task) {}

  Result<Checked> check(const Inquiry& inquiry) && {
    std::optional<Checked> conflict;
    for (Hit& hit : TRY(recall(mind_, scope_, inquiry,
                               {.count = kMostFacts,
                                .filter = {.kind = Kind::fact, .without_superseded = true}},
                               task_))
                        .hits) {
      if (importance_of(hit.item.body) == Importance::deprecated || is_foreign(hit.item)) continue;
      const Claim fact = judges_.claim_in(hit.item.body);
      Judgement judgement = TRY(judge_claim(claim_, std::array{Utterance{fact.speaker, fact.text}},
                                            *judges_.entailer, task_));
      const bool supports = judgement.verdict == Verdict::supported;
      if (!supports && (conflict || relate(claim_, fact, {}) != Relation::updates)) continue;
      if (hit.item.row.status == Status::contested)
        return Checked{{Verdict::unsupported, 0.5F, "The facts on this are contested."},
                       {std::move(hit.item)}};
      if (supports) return Checked{std::move(judgement), {std::move(hit.item)}};
      conflict = {{Verdict::contradicted, judgement.score, "A standing fact says otherwise."},
                  {std::move(hit.item)}};
    }
    return conflict ? std::move(*conflict) : check_episodes(inquiry);
  }

 private:
  /// The gate could only say that it cannot judge it.
  [[nodiscard]] bool is_foreign(const Item& item) const {
    return may_be_english(claim_.text) && !may_be_english(item.text());
  }

  Result<Checked> check_episodes(const Inquiry& inquiry) {
    for (const Hit& hit :
         TRY(recall(mind_, scope_, inquiry,
                    {.count = kMostEpisodes, .filter = {.without_superseded = true}}, task_))
             .hits) {
      const Kind kind = hit.item.row.kind;
      if (kind == Kind::fact || kind == Kind::tool || is_foreign(hit.item)) continue;
      std::vector<Item> evidence = TRY(with_turn_before(hit.item));
      std::vector<Utterance> turns;
      for (const Item& item : evidence) {
        const bool is_cut = item.id() == hit.item.id() && kind != Kind::message;
        turns.push_back({judges_.claim_in(item.body).speaker,
                         std::string(is_cut ? hit.passage.of(item.text()) : item.text()),
                         role_of(item.body) == Role::assistant ||
                             item.body.interpretation == Interpretation::inferred});
      }
      if (turns.empty()) continue;
      Judgement judgement = TRY(judge_claim(claim_, turns, *judges_.entailer, task_));
      if (judgement.verdict == Verdict::supported)
        return Checked{std::move(judgement), std::move(evidence)};
    }
    return Checked{{Verdict::unsupported, 0, "Nothing in the mind says so."}};
  }

  /// Empty if the episode is out of date.
  Result<std::vector<Item>> with_turn_before(const Item& episode) {
    const Transaction snapshot = TRY(mind_.read());
    const Items items(mind_.store(), scope_);
    if (TRY(is_outdated(episode))) return std::vector<Item>();
    std::vector<Item> turns = TRY(items.load_all(TRY(items.before(episode, 1)), task_));
    if (!turns.empty() &&
        (turns.front().row.kind != Kind::message || TRY(is_outdated(turns.front()))))
      turns.clear();
    turns.push_back(episode);
    return turns;
  }

  Result<bool> is_outdated(const Item& episode) {
    Store& store = mind_.store();
    for (const Position position : TRY(referrers(store, episode.id(), RefType::derived_from))) {
      const auto row = TRY(Items(store, scope_).at(position));
      if (row && row->kind == Kind::fact && TRY(has_changed(store, TRY(store.log.read(position)))))
        return true;
    }
    return false;
  }

  Mind& mind_;
  Scope scope_;
  const Claim& claim_;
  const Judges& judges_;
  Task& task_;
};

}  // namespace

Result<Checked> check_against_mind(Mind& mind, Scope scope, const Claim& claim,
                                   const Inquiry& inquiry, const Judges& judges, Task& task) {
  return Checker(mind, scope, claim, judges, task).check(inquiry);
}

}  // namespace keepstone
