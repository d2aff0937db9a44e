#pragma once

#include <optional>
#include <string_view>

#include "assistant/persona.h"

// Words in the chat never change who the assistant is. They propose, and the owner decides.

namespace keepstone {

/// "Call yourself Ada", or "From now on, never guess".
[[nodiscard]] std::optional<PersonaChange> change_asked_in(std::string_view text);

/// Each works within a write. Accepting a proposal makes a new version of the identity.
[[nodiscard]] Result<Id> record_proposal(Recorder& recorder, const PersonaChange& change,
                                         const Id& request);
[[nodiscard]] Result<void> settle_proposal(Store& store, Recorder& recorder, std::string_view typed,
                                           bool is_accepted);

/// With what a merger wrote after it had lost the lease, which may be a fact. Within a transaction.
[[nodiscard]] Result<std::vector<Noted>> open_proposals(Store& store);

}  // namespace keepstone
