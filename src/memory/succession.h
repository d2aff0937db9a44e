#pragma once

#include <string_view>
#include <vector>

#include "memory/item.h"
#include "memory/store.h"

namespace keepstone {

/// The events whose envelopes point at `target` with a ref of this type, erased ones included.
[[nodiscard]] Result<std::vector<Position>> referrers(Store& store, const Id& target, RefType type);

/// Works out again the status of every fact joined to `member` by `supersedes` refs. It depends on
/// the envelopes alone, not on the order of arrival: a fact with a successor is superseded, even
/// if that successor is erased, and several facts left standing are contested.
[[nodiscard]] Result<void> settle_succession(Store& store, const Id& member);

/// The same for facts that say the same thing in one project, whatever their
/// case, spacing or final full stop.
[[nodiscard]] Tag wording_of(const Store& store, const Body& fact);

}  // namespace keepstone
