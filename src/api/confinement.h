#pragma once

#include "api/operation.h"

// On a device whose body has actuators, nobody reads private or restricted items: not what it wrote
// itself, and not what it has yet to give up.

namespace keepstone {

/// Whether this home is such a body of that mind, or a copy of one. Within a transaction.
[[nodiscard]] Result<bool> has_actuators_here(Mind& mind);
/// The same, outside one. A home that has never synced is not opened.
[[nodiscard]] Result<bool> has_actuators_here(Session& session, Task& task);

/// What a caller who has `scope` may see there.
[[nodiscard]] Scope within_confinement(Scope scope);

[[nodiscard]] std::unexpected<Error> refusal_by_confinement(std::string_view mind);

/// Narrows the call's visits, with a notice. Refuses an operation that would read past its scope.
[[nodiscard]] Result<void> confine(Call& call, const Operation& operation);

/// The owner's changes reach restricted items too, unless the call was confined.
[[nodiscard]] Scope scope_of_changes(const Call& call);

}  // namespace keepstone
