#include "harvest/ledger.h"

#include <ranges>

#include "memory/items.h"
#include "memory/succession.h"

namespace keepstone {

Result<Earlier> Ledger::with_origin(const Origin& origin) const {
  if (pretended_.contains(origin)) return Earlier{.is_opaque = true};
  const std::vector<Position> positions = TRY(store_->log.with_origin(origin));
  if (positions.empty()) return Earlier{};
  // Another device's copy of an older version may have come last.
  const Position standing =
      positions.size() == 1
          ? positions.back()
          : TRY(store_->db.integer(
                    "SELECT position FROM envelopes CROSS JOIN items USING (position)"
                    " WHERE origin = ? AND status != ? ORDER BY position DESC",
                    {Blob{bytes_of(origin)}, std::to_underlying(Status::superseded)}))
                .value_or(positions.back());
  Result<Event> newest = store_->log.read(standing);
  if (!newest && newest.error().code == Errc::corrupt) return Earlier{.is_opaque = true};
  Event event = TRY(std::move(newest));
  if (!event.body && TRY(store_->log.is_withheld(standing))) return Earlier{.is_opaque = true};
  TRY(apply_class(*store_, event));
  return event.body ? Earlier{.kept = std::move(event)} : Earlier{.erased = event.envelope.id};
}

Result<std::vector<Origin>> Ledger::known_as(const Origin& alias) const {
  const std::vector<Position> positions = TRY(referrers(*store_, Id{alias}, kAliasRef));
  std::vector<Origin> origins;
  for (const Position position : std::views::reverse(positions)) {
    Envelope envelope = TRY(store_->log.read_envelope(position));
    if (envelope.type == kSightingEvent && !envelope.refs.empty()) {
      const std::optional<Position> sighted = TRY(store_->log.find(envelope.refs.front().target));
      envelope = TRY(store_->log.read_envelope(sighted.value_or(position)));
    }
    origins.push_back(envelope.origin);
  }
  return origins;
}

Result<void> Ledger::note_sighting(const Id& erased, const Origin& place) {
  if (!TRY(known_as(place)).empty()) return {};
  Draft sighting{.type = kSightingEvent, .refs = {{RefType::links, erased}}};
  set_alias(sighting.extensions, kPlaceAlias, place);
  TRY(add(std::move(sighting), std::nullopt));
  return {};
}

Result<Id> Ledger::add(Draft draft, const std::optional<Id>& readmits, const Analysis* ready) {
  if (recorder_ == nullptr) {
    pretended_.insert(draft.origin.value_or(Origin{}));
    return Id{};
  }
  if (readmits) {
    if (!readmission_) {
      readmission_ =
          TRY(recorder_->record({.type = kReadmissionEvent, .flags = kMustUnderstand})).envelope.id;
    }
    draft.refs.push_back({RefType::readmitted_by, *readmission_});
  }
  return TRY(recorder_->record(std::move(draft), ready)).envelope.id;
}

}  // namespace keepstone
