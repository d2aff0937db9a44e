#pragma once

#include "base/json.h"

namespace keepstone {

// An operation's reply, cut down to what is worth a model's tokens. Each takes the tool's arguments
// too, and leaves the notices to its caller.

[[nodiscard]] Result<Json> compact_recall(const Json& reply, const Json& arguments);
[[nodiscard]] Result<Json> compact_remember(const Json& reply, const Json& arguments);
/// One part of the text, from `offset`, which is a number if it is given.
[[nodiscard]] Result<Json> compact_show(const Json& reply, const Json& arguments);
/// The text is never empty, and holds every notice.
[[nodiscard]] Result<Json> compact_context(const Json& reply, const Json& arguments);
[[nodiscard]] Result<Json> compact_wiki(const Json& reply, const Json& arguments);
[[nodiscard]] Result<Json> compact_forget(const Json& reply, const Json& arguments);

}  // namespace keepstone
