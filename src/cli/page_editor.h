#pragma once

#include <functional>

#include "base/json.h"
#include "cli/terminal.h"

namespace keepstone {

using WikiCall = std::function<Result<Json>(const Json& input)>;

/// `wiki edit` with no --text. It reads standard input, or on a terminal opens the page in $VISUAL
/// or $EDITOR, and opens the owner's text again if that is refused.
[[nodiscard]] Result<Json> edit_by_hand(Json input, const WikiCall& call, const Terminal& terminal);

}  // namespace keepstone
