#pragma once

#include <string>

#include "cli/chat_console.h"

namespace keepstone {

/// The name of the model that will speak. If none is chosen, it offers some, and downloads one only
/// after a yes. Fails with `model_unavailable` if there is still none.
[[nodiscard]] Result<std::string> settle_on_a_model(ChatConsole& console);

/// A reply of `chatmodel`.
[[nodiscard]] std::string render_chatmodel(const Json& reply, const Terminal& out);

}  // namespace keepstone
