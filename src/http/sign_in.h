#pragma once

#include <string>

#include "access/caller.h"
#include "api/home.h"
#include "base/json.h"

// The two ends of a browser's session. Each leaves an entry in the audit.

namespace keepstone {

/// From `{code, label}` to `{token}`. Fails with `unauthenticated`.
[[nodiscard]] Result<Json> answer_sign_in(Home& home, const Json& input);

/// Ends the session of the caller's browser.
[[nodiscard]] Result<Json> answer_sign_out(Home& home, const Caller& caller);

}  // namespace keepstone
