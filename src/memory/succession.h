#pragma once

#include <string_view>
#include <vector>

#include "memory/item.h"
#include "memory/store.h"

namespace keepstone {

/// The events whose envelopes point at `target` with a ref of this type, erased ones included.
[[nodiscard]] Result<std::vector<Position>> referrers(Store& store, const Id& target, RefType type);

/// Those that derive from it, whether or not they count, and so are erased with it.
[[nodiscard]] Result<std::vector<Position>> dependants_of(Store& store, const Id& source);

/// Of the referrers, the facts, procedures and pages.
[[nodiscard]] Result<std::vector<Position>> knowledge_referring(Store& store, const Id& target,
                                                                RefType type);

/// The referrers, and the events that `envelope` points at with it.
[[nodiscard]] Result<std::vector<Position>> joined_by(Store& store, const Envelope& envelope,
                                                      RefType type);

/// The facts that took this one's place, and those whose place it took. Erased ones are among them.
[[nodiscard]] Result<std::vector<Position>> successors_of(Store& store, const Envelope& fact);
[[nodiscard]] Result<std::vector<Position>> predecessors_of(Store& store, const Envelope& fact);

/// Whether other words have replaced it or a twin, as against its being repeated or confirmed.
[[nodiscard]] Result<bool> has_changed(Store& store, const Event& fact);

/// Works out again the status of `member` and of every fact that it bears on. That depends on the
/// envelopes alone, not on the order of arrival:
/// - A fact with a successor is superseded, even if that successor is erased.
/// - So is a repeat, while a fact that it restates is there, or if that one was replaced.
/// - Several standing successors of one fact are contested, as are two that `contests` joins.
[[nodiscard]] Result<void> settle_succession(Store& store, const Id& member);

/// 'P' updates an earlier fact, 'B' links others, and 'I' stands alone.
[[nodiscard]] char frame_of(const Envelope& fact);

/// The same for facts that one speaker states in one project in the same words, whatever their
/// case, spacing, quotes or final full stop.
[[nodiscard]] Tag wording_of(const Store& store, const Body& fact);

}  // namespace keepstone
