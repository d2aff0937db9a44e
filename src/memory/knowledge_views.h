#pragma once

#include "memory/item.h"
#include "memory/store.h"

// The views of the graph, of the wiki and of what consolidation has done. For `ViewWriter` alone.

namespace keepstone {

/// Breaks ties between writers the same way on every replica.
[[nodiscard]] std::int64_t writer_rank(const PublicKey& writer);
/// The same between events, even two that one writer's forked log has at one clock.
[[nodiscard]] std::int64_t tie_rank(const Envelope& envelope);

/// Files an item under the names that it mentions, has as a title or links to.
[[nodiscard]] Result<void> add_names(Store& store, Position position, Kind kind, const Body& body);

/// Lists an event that is no item, if it is a layout, a summary, a run, a rejection or a change of
/// an entity.
[[nodiscard]] Result<void> add_record(Store& store, const Event& event);

[[nodiscard]] Result<void> note_reading(Store& store, const Id& episode);

[[nodiscard]] Result<void> drop_knowledge(Store& store, Position position);

}  // namespace keepstone
