#include "wiki/summaries.h"

#include <algorithm>
#include <cmath>

#include "memory/door.h"

namespace keepstone {
namespace {

/// Their strictest class. Nothing if there are none, or one is hidden or not current.
Result<std::optional<Privacy>> class_if_current(const PageFacts& facts,
                                                const std::vector<Id>& ids) {
  std::optional<Privacy> strictest;
  for (const Id& id : ids) {
    const std::optional<Item> fact = TRY(facts.find(id));
    if (!fact || fact->row.status != Status::current) return std::nullopt;
    strictest = std::min(strictest.value_or(Privacy::public_), fact->body.privacy);
  }
  return strictest;
}

}  // namespace

Result<std::optional<StandingSummary>> read_summary(Store& store, const PageFacts& facts,
                                                    const Id& id) {
  const std::optional<Position> position = TRY(store.log.find(id));
  if (!position) return std::nullopt;
  Result<Event> read = store.log.read(*position);
  if (!read && read.error().code == Errc::corrupt) return std::nullopt;
  const Event event = TRY(std::move(read));
  std::vector<Id> sources = event.envelope.targets(RefType::derived_from);
  if (!event.body || event.envelope.type != kSummaryEvent || !TRY(class_if_current(facts, sources)))
    return std::nullopt;
  return StandingSummary{id, std::string(event.body->field(field::kText)),
                         std::string(event.body->field(field::kModel)), std::move(sources)};
}

Result<std::optional<Id>> record_summary(Recorder& recorder, const PageFacts& facts,
                                         const Summary& summary, std::string_view run) {
  const std::optional<Privacy> privacy = TRY(class_if_current(facts, summary.facts));
  if (!privacy) return std::nullopt;
  Draft draft{.type = kSummaryEvent,
              .body = {.privacy = *privacy,
                       .interpretation = Interpretation::inferred,
                       .confidence = static_cast<std::uint16_t>(
                           std::lround(std::clamp(summary.score, 0.0F, 1.0F) * Body::kCertain))}};
  draft.body.set(field::kText, well_formed(summary.text));
  draft.body.set(field::kModel, summary.model);
  draft.body.set(field::kRun, std::string(run));
  if (scan_at_the_door(draft.body, /*keep_secrets=*/false).flagged > 0) return std::nullopt;
  for (const Id& fact : summary.facts) draft.refs.push_back({RefType::derived_from, fact});
  return TRY(recorder.record(std::move(draft))).envelope.id;
}

}  // namespace keepstone
