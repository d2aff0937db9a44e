#include "wiki/fate.h"

#include <algorithm>

#include "facts/revision.h"
#include "memory/succession.h"

namespace keepstone {
namespace {

constexpr std::size_t kMostRepeats = 32;
/// Bounds a walk along refs, which a damaged log could join in a ring.
constexpr int kLongestSuccession = 64;

bool has_ref(const Envelope& envelope, RefType type, const Id& target) {
  return std::ranges::contains(envelope.refs, Ref{type, target});
}

/// The owner's word, dated back to when the old fact began, leaves that no time to have been true.
bool corrects(const Item& heir, const Item& old) {
  if (!heir.body.field(kIsCorrection).empty()) return true;
  return heir.body.interpretation == Interpretation::user_confirmed &&
         heir.body.occurred_at == old.body.occurred_at &&
         heir.body.occurred_at.value_or(0) + kSecond <= heir.envelope.recorded_at;
}

}  // namespace

Result<std::optional<Item>> PageFacts::find(const Id& id) const {
  return at(TRY(store_->log.find(id)).value_or(0));
}

Result<std::optional<Item>> PageFacts::at(Position position) const {
  const std::optional<ItemRow> row = TRY(items_.at(position));
  return row ? load(*row) : std::nullopt;
}

Result<std::optional<Item>> PageFacts::load(const ItemRow& row) const {
  std::optional<Item> item = TRY(items_.load_if_whole(row, *task_));
  if (item && importance_of(item->body) == Importance::deprecated) item.reset();
  return item;
}

Result<std::vector<ItemRow>> PageFacts::rows() const { return items_.list({.kind = Kind::fact}); }

Result<FactFate> PageFacts::fate_of(const Item& fact) const {
  if (fact.row.status != Status::superseded) return FactFate{};
  for (const Id& twin : fact.envelope.targets(RefType::restates)) {
    const std::optional<Position> position = TRY(store_->log.find(twin));
    if (position && TRY(store_->log.has_body(*position)))
      return FactFate{Fate::repeated, TRY(at(*position))};
  }
  std::vector<Position> successors = TRY(referrers(*store_, fact.id(), RefType::supersedes));
  for (const Id& later : fact.envelope.targets(RefType::precedes))
    successors.push_back(TRY(store_->log.find(later)).value_or(0));
  FactFate result{Fate::replaced};
  for (const Position position : successors) {
    std::optional<Item> heir = TRY(at(position));
    if (!heir) continue;
    if (wording_of(*store_, heir->body) == wording_of(*store_, fact.body))
      return FactFate{Fate::repeated, std::move(heir)};
    if (corrects(*heir, fact)) return FactFate{Fate::corrected, std::move(heir)};
    if (!result.heir) result.heir = std::move(heir);
  }
  return result;
}

Result<std::optional<Item>> PageFacts::spokesman_of(Item fact) const {
  for (int step = 0; step < kLongestSuccession; ++step) {
    FactFate next = TRY(fate_of(fact));
    if (next.fate == Fate::standing || next.fate == Fate::replaced) break;
    if (!next.heir) return std::nullopt;
    fact = std::move(*next.heir);
  }
  return fact;
}

Result<std::vector<Item>> PageFacts::with_repeats(const Item& fact) const {
  const Tag wording = wording_of(*store_, fact.body);
  std::vector<Item> all = {fact};
  const auto add = [&](std::optional<Item> repeat) {
    if (repeat && !std::ranges::contains(all, repeat->id(), &Item::id))
      all.push_back(std::move(*repeat));
  };
  for (std::size_t i = 0; i < all.size() && all.size() < kMostRepeats; ++i) {
    for (const Id& id : all[i].envelope.targets(RefType::supersedes)) {
      std::optional<Item> earlier = TRY(find(id));
      if (earlier && wording_of(*store_, earlier->body) == wording) add(std::move(earlier));
    }
    for (const Position position : TRY(referrers(*store_, all[i].id(), RefType::restates))) {
      if (all.size() < kMostRepeats) add(TRY(at(position)));
    }
  }
  return all;
}

Result<std::vector<Id>> PageFacts::sources_of(const std::vector<Item>& repeats) const {
  std::vector<Id> sources;
  for (const Item& fact : repeats) {
    bool has_a_source = false;
    for (const auto& [type, target] : fact.envelope.refs) {
      const bool is_support = type == RefType::derived_from || type == RefType::also_supported_by;
      if (!is_support || has_ref(fact.envelope, RefType::supersedes, target) ||
          !TRY(items_.at(TRY(store_->log.find(target)).value_or(0)))) {
        continue;
      }
      has_a_source = true;
      if (!std::ranges::contains(sources, target)) sources.push_back(target);
    }
    // Its message does not say what the owner has made of it.
    const bool is_reworded = fact.body.interpretation == Interpretation::user_confirmed &&
                             !is_distilled(fact.body) &&
                             !fact.envelope.targets(RefType::supersedes).empty();
    if (!has_a_source || is_reworded) sources.push_back(fact.id());
  }
  return sources;
}

}  // namespace keepstone
