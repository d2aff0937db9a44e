#include "memory/fact_sketches.h"

#include <algorithm>

#include "memory/item_row.h"

namespace keepstone {
namespace {

/// Some 80 MB. Facts beyond these are read each time.
constexpr std::size_t kMostSketches = 200'000;

FactSketch sketch_of(const Item& fact) {
  Annotation annotation = annotation_of(fact.body);
  return {fact.id(),
          fact.body.occurred_at.value_or(fact.envelope.recorded_at),
          fact.envelope.recorded_at,
          std::string(speaker_of(fact.body)),
          std::move(annotation.mentions),
          std::move(annotation.edges)};
}

}  // namespace

Result<std::vector<SketchedFact>> FactSketches::all(Store& store, Scope scope, Task& task) {
  const Items items(store, scope);
  std::vector<ItemRow> rows;
  Rows found = TRY(items.filtered(kRowColumns, "", {.kind = Kind::fact}));
  while (TRY(found.next())) rows.push_back(TRY(item_row_in(found)));
  return of(rows, items, task);
}

Result<std::vector<SketchedFact>> FactSketches::of(const std::vector<ItemRow>& rows,
                                                   const Items& items, Task& task) {
  std::vector<SketchedFact> facts;
  facts.reserve(rows.size());
  for (const ItemRow& row : rows) facts.push_back({row});
  {
    const std::scoped_lock lock(mutex_);
    for (SketchedFact& fact : facts) {
      if (const auto found = kept_.find(fact.row.position); found != kept_.end())
        fact.sketch = found->second.sketch;
    }
  }
  for (SketchedFact& fact : facts) {
    if (fact.sketch) continue;
    TRY(task.keep_going());
    const auto item = TRY(items.load_if_whole(fact.row, task, Titled::no));
    if (!item) continue;
    fact.sketch = std::make_shared<const FactSketch>(sketch_of(*item));
    const std::scoped_lock lock(mutex_);
    if (kept_.size() < kMostSketches) kept_.emplace(fact.row.position, fact);
  }
  std::erase_if(facts, [](const SketchedFact& fact) { return !fact.sketch; });
  std::ranges::sort(facts, {}, [](const SketchedFact& fact) {
    return std::pair(fact.sketch->start, fact.row.position);
  });
  return facts;
}

void FactSketches::forget(PassageNumber first, PassageNumber last) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(kept_, [&](const auto& entry) {
    return entry.second.row.first_passage >= first && entry.second.row.first_passage <= last;
  });
}

}  // namespace keepstone
