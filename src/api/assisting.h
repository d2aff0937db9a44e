#pragma once

#include "api/operation.h"
#include "assistant/assistant.h"
#include "models/chat_model.h"

// What the assistant's operations have in common.

namespace keepstone {

[[nodiscard]] Assistant assistant_for(Call& call, Mind& mind);

/// Fails with `forbidden` if the model is beyond this machine and no consent lets private text
/// reach it.
[[nodiscard]] Result<ChatLease> lease_chat_model(Call& call, Mind& mind);

/// Runs a change, then tells a server's tick and embeds what was stored. Only `change` can fail.
[[nodiscard]] Result<Json> change_with_assistant(Call& call, Mind& mind,
                                                 const std::function<Result<Json>()>& change);

/// Runs `work` in a transaction, on an empty mind if there is none yet.
[[nodiscard]] Result<Json> look_at_mind(Call& call,
                                        const std::function<Result<Json>(Store&)>& work);

}  // namespace keepstone
