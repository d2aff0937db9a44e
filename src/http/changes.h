#pragma once

#include "api/home.h"
#include "base/json.h"

namespace keepstone {

/// How many events the mind that `input` names has, by which the web app notices a reminder. It is
/// no operation, so that asking every few seconds does not fill the audit. For the owner only.
[[nodiscard]] Result<Json> answer_changes(Home& home, const Json& input);

}  // namespace keepstone
